#pragma once
#include "topology.hpp"
#include "triangle_tree.hpp"

namespace sphagnum::mesh {

/// A layer on one side of an open surface. It ends flush with the surface's rim.
class OpenShell {
 public:
  struct Side {
    /// That of a direction such as -z. Without one, the side is the outside or the inside.
    std::optional<std::size_t> axis;
    /// 1 along the axis or outside; -1 against it or inside.
    double sign = 1;
  };

  /// The surface and the tree must outlive it.
  OpenShell(const Surface& surface, const Topology& topology, const TriangleTree& tree, Side side,
            double thickness);

  /// Whether the surface has that side. A plate has no outside, and a pipe has no side -z.
  bool has_side() const { return has_side_; }
  bool contains(const Vector& point) const;

 private:
  const Surface& surface_;
  const TriangleTree& tree_;
  Side side_;
  double thickness_;
  /// For each triangle, whether its own normal points away from the shell.
  std::vector<bool> faces_away_;
  bool has_side_ = false;
};

}  // namespace sphagnum::mesh
