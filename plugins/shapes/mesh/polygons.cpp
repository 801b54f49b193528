#include "polygons.hpp"

#include "topology.hpp"

namespace sphagnum::mesh {

// Clips ears. VTK and tinyobjloader drop corners that lie on a line, which opens the edges beside them.
void add_polygon(Surface& surface, std::span<const std::uint32_t> corners) {
  if (corners.size() == 3) surface.triangles.push_back({corners[0], corners[1], corners[2]});
  if (corners.size() <= 3) return;
  const std::vector<Vector>& at = surface.vertices;
  Vector normal{};
  for (std::size_t k = 2; k < corners.size(); ++k)
    normal = normal + area_of({at[corners[0]], at[corners[k - 1]], at[corners[k]]});
  const auto turn = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    return dot(area_of({at[a], at[b], at[c]}), normal);
  };
  const double straight = 1e-12 * dot(normal, normal);
  std::vector<std::uint32_t> left(corners.begin(), corners.end());
  const auto corner_at = [&](std::size_t k) {
    return Triangle{left[(k + left.size() - 1) % left.size()], left[k], left[(k + 1) % left.size()]};
  };
  // Only a corner that is not convex can be the first to reach into an ear.
  std::vector<std::uint32_t> dents;
  for (std::size_t k = 0; k < left.size(); ++k) {
    if (std::apply(turn, corner_at(k)) <= straight) dents.push_back(left[k]);
  }
  const auto is_ear = [&](const Triangle& ear) {
    const auto reaches_in = [&](std::uint32_t dent) {
      for (std::size_t k = 0; k < 3; ++k) {
        if (at[dent] == at[ear[k]] || turn(ear[k], ear[(k + 1) % 3], dent) < -straight) return false;
      }
      return true;
    };
    return std::apply(turn, ear) > straight && std::ranges::none_of(dents, reaches_in);
  };
  for (std::size_t k = 1, misses = 0; left.size() >= 3; k = (k + 1) % left.size()) {
    // A polygon that has no area, or crosses itself, may have no ear.
    if (misses < left.size() && !is_ear(corner_at(k))) {
      ++misses;
      continue;
    }
    surface.triangles.push_back(corner_at(k));
    left.erase(left.begin() + static_cast<std::ptrdiff_t>(k));
    misses = 0;
  }
}

Surface upright_outline(const Surface& surface, std::optional<double> height, double reach) {
  Surface outline;
  const auto add_strip = [&](const Vector& from, const Vector& to) {
    const auto first = static_cast<std::uint32_t>(outline.vertices.size());
    for (const Vector& end : {from, to}) {
      for (const double z : {-reach, reach}) outline.vertices.push_back({end[0], end[1], z});
    }
    outline.triangles.push_back({first, first + 2, first + 3});
    outline.triangles.push_back({first, first + 3, first + 1});
  };
  if (!height) {
    for (const auto& [from, to] : Topology(surface, 3).open_edges)
      add_strip(surface.vertices[from], surface.vertices[to]);
    return outline;
  }
  for (std::size_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
    Corners corners = corners_of(surface, triangle);
    std::ranges::sort(corners, {}, [](const Vector& corner) { return corner[2]; });
    const auto& [low, middle, high] = corners;
    if (low[2] > *height || high[2] <= *height) continue;
    const auto crossing = [&](const Vector& below, const Vector& above) {
      return below + (*height - below[2]) / (above[2] - below[2]) * (above - below);
    };
    add_strip(crossing(low, high), middle[2] > *height ? crossing(low, middle) : crossing(middle, high));
  }
  return outline;
}

}  // namespace sphagnum::mesh
