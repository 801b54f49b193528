#pragma once
#include "topology.hpp"
#include "triangle_tree.hpp"

namespace sphagnum::mesh {

/// What a closed surface encloses. Bodies that overlap are united, and one that lies wholly within another is
/// a cavity in it.
class Interior {
 public:
  /// The tree must outlive it.
  Interior(const Surface& surface, const Topology& topology, const TriangleTree& tree);

  bool contains(const Vector& point) const;
  /// To about a percent.
  double volume() const;
  /// The number of the body that a triangle bounds, from without or as a cavity.
  std::uint32_t solid_of(std::size_t triangle) const {
    const std::uint32_t body = body_of_triangle_[triangle];
    return bodies_[body].is_cavity ? *bodies_[body].parent : body;
  }

 private:
  /// Sorted.
  using BodySet = std::vector<std::uint32_t>;
  struct Body {
    /// The innermost that it lies within.
    std::optional<std::uint32_t> parent;
    bool is_cavity = false;
  };

  BodySet bodies_around(const Vector& point) const;
  bool is_solid(const BodySet& around) const;

  const TriangleTree& tree_;
  std::vector<std::uint32_t> body_of_triangle_;
  std::vector<Body> bodies_;
};

}  // namespace sphagnum::mesh
