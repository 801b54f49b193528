#pragma once
// Measures of triangles and of their boxes.
#include <algorithm>
#include <cmath>
#include <limits>
#include <sphagnum/stage.hpp>

#include <sphagnum/support/vectors.hpp>

namespace sphagnum::mesh {

using Surface = Shape::Surface;
using Triangle = std::array<std::uint32_t, 3>;
using Corners = std::array<Vector, 3>;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

inline Corners corners_of(const Surface& surface, std::size_t triangle) {
  const auto& [a, b, c] = surface.triangles[triangle];
  return {surface.vertices[a], surface.vertices[b], surface.vertices[c]};
}
inline Vector center_of(const Corners& corners) { return 1.0 / 3 * (corners[0] + corners[1] + corners[2]); }
/// Normal to the triangle, and as long as its area.
inline Vector area_of(const Corners& corners) {
  return 0.5 * cross(corners[1] - corners[0], corners[2] - corners[0]);
}

inline Box bounds_of(const Surface& surface) {
  Box box = Box::none();
  for (const Triangle& triangle : surface.triangles) {
    for (const std::uint32_t corner : triangle) widen(box, surface.vertices[corner]);
  }
  return box;
}
inline std::size_t longest_axis(const Vector& size) {
  return static_cast<std::size_t>(std::ranges::max_element(size) - size.begin());
}
inline double longest_side(const Box& box) { return std::ranges::max(box.max - box.min); }

}  // namespace sphagnum::mesh
