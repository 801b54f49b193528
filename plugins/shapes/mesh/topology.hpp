#pragma once
// How triangles hang together. None of it depends on the way that they are wound.
#include "geometry.hpp"

namespace sphagnum::mesh {

/// Merges vertices nearer than `tolerance`, and drops unused ones and the triangles that collapse.
void weld(Surface& surface, double tolerance);

struct Topology {
  /// With two `axes` the surface is an upright outline, whose top and bottom do not count as open.
  Topology(const Surface& surface, std::size_t axes);

  /// Those with an odd number of triangles, by their vertices.
  std::vector<std::array<std::uint32_t, 2>> open_edges;
  /// For each triangle, its patch: what can be reached over edges of exactly two triangles. They count from
  /// 0.
  std::vector<std::uint32_t> patches;
  std::uint32_t patch_count = 0;
  /// For each triangle, whether it is wound against the first of its patch.
  std::vector<bool> is_reversed;
  /// For each patch, its body: the patch itself if that is closed, or else it and the open ones that it
  /// meets.
  std::vector<std::uint32_t> bodies;
};

/// Drops triangles that repeat another, unless the surface needs them to be closed, as it does where two
/// bodies share a face. Returns the topology of what is left.
Topology drop_repeats(Surface& surface, std::size_t axes);

}  // namespace sphagnum::mesh
