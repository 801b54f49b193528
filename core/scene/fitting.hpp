#pragma once
// Fits the particles of a lattice to the true shapes of their group.
#include <sphagnum/support/point_grid.hpp>

#include "rim.hpp"
#include "shape_tree.hpp"

namespace sphagnum {

/// The solids, where they are at the start.
class SolidRegions {
 public:
  /// There is a tree for each of the context's groups.
  SolidRegions(const Context& context, const std::vector<RegionTree>& trees);
  /// One body of a group, with no other solid around it.
  SolidRegions(const Group& group, const RegionTree& tree) : solids_{{&group, &tree, {}, true}} {}

  /// Whether any contains a point, or a periodic image of it.
  bool contains(const Vector& point) const;
  /// Whether a group leaves that point to a solid. A fluid gives way to all, and a soil to all but later
  /// soils.
  bool displaces(const Group& group, const Vector& point) const;
  /// Whether a point of a solid's shapes is in that solid, or in one that stands still as it does.
  bool covers(const Group& solid, const Vector& point) const;
  /// Whether several threads may ask at once.
  bool allows_threads() const;

 private:
  struct Solid {
    const Group* group;
    const RegionTree* tree;
    Pose pose;
    bool moves;
  };

  bool holds(const Solid& solid, const Vector& point) const;

  std::vector<Solid> solids_;
  std::vector<Vector> images_{Vector{}};
};

/// For one group, shape after shape.
class Fitting {
 public:
  Fitting(const Context& context, const Group& group, const SolidRegions& solids);

  /// Whether the scheme wants particles that fill true shapes. If not, solids are traced only for contacts.
  bool moves_particles() const { return moves_particles_; }
  /// `inside` is the part of the group that this shape fills, and has all of the `particles`. If
  /// `allows_threads`, several threads call it. Collective.
  void add(Shape::Particles& particles, const Inside& inside, bool is_given, bool allows_threads);
  /// Gives the particles of all the shapes their masses and normals, and a solid its TrueShape. Collective.
  void finish(Shape::Particles& particles);

 private:
  /// What fills one shape of a solid. Whole cells become pieces only if any shape of the group is cut.
  struct Volume {
    std::vector<Vector> whole_cells;
    std::vector<Piece> cut_pieces;
  };

  void trace(const Rim& rim, std::span<const Vector> points);
  /// Keeps the facets that fluid or a body can reach.
  void add_exposed(std::span<const Facet> facets, bool may_be_covered);
  std::vector<Piece> pieces() const;

  const Context& context_;
  const Group& group_;
  const SolidRegions& solids_;
  bool is_solid_;
  bool moves_particles_;
  bool is_cut_ = false;
  /// Of the particles up to the last shape that is cut. The others are whole.
  std::vector<double> shares_;
  std::size_t particle_count_ = 0;
  /// For each shape.
  std::vector<Volume> volumes_;
  /// In parts, which `finish` joins.
  std::vector<std::vector<Facet>> facets_;
};

}  // namespace sphagnum
