#pragma once
// Near the edge of a zone, the fluid exists on both levels. A family is one coarse particle, the parent, and
// the fine ones that have its mass, the children. Outside the zone the parent is fluid and the children are
// guards; inside, the other way round. So each kilogram is fluid on exactly one level.
#include <sphagnum/internal/levels.hpp>

#include "zones.hpp"

namespace sphagnum {

/// A particle near the edge, as all ranks see it.
struct Relative {
  /// In the scene's coordinates.
  Vector position;
  double mass;
  std::int32_t id;
  /// A parent has its family's number, and a child its place among all children. They count from 1, and 0
  /// means no family.
  std::int32_t slot;
  std::uint32_t row;
  std::uint32_t rank;
  bool is_guard;
};

/// What becomes of the particles of one level.
struct Changes {
  struct Newcomer {
    Vector position;
    double mass;
    std::int32_t slot;
    std::uint32_t rank;
  };

  /// Their slots are the new ones, once planned.
  std::vector<Relative> particles;
  /// Indices into `particles`: those that go from fluid to guards or back, and those that end.
  std::vector<std::uint32_t> crossing;
  std::vector<std::uint32_t> removed;
  /// Those among `crossing` whose mass has been corrected.
  std::vector<std::uint32_t> reweighed;
  /// Only guards are made anew.
  std::vector<Newcomer> newcomers;
};

/// The particles of one fluid at the edge of a level's zone.
struct Edge {
  Changes coarse;
  Changes fine;
  /// Where the slots of each family's children begin, from 0, and where the last ones end.
  std::vector<std::uint32_t> starts;

  /// By the planning.
  bool has_changed = false;
  std::vector<MassJump> jumps;
};

/// Where an edge is, and the mass of a whole parent.
struct EdgeSite {
  const World& world;
  const Zones& zones;
  std::size_t fine_level;
  double parent_mass;

  double spacing() const { return zones.spacing(fine_level - 1); }
  double child_mass() const { return std::ldexp(parent_mass, -world.dimensions); }
  double depth(const Vector& place) const { return zones.depth(fine_level, place); }
};

/// At the start, when both levels are filled all over: keeps of each what it needs.
void plan_first_families(const EdgeSite& site, Edge& edge);
/// Lets families cross the edge, ends those that are far from it, and makes new ones.
void plan_families(const EdgeSite& site, Edge& edge);

}  // namespace sphagnum
