#include "topology.hpp"

#include <numeric>
#include <utility>

namespace sphagnum::mesh {
namespace {

constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

/// One edge of one triangle.
struct Side {
  std::array<std::uint32_t, 2> ends;
  std::uint32_t triangle;
  /// Whether the triangle runs along it from the lower vertex to the higher.
  bool rises;
};

/// Calls `visit` with the sides of each edge, which are in the order of their triangles.
template <class Visit>
void for_each_edge(std::span<const Side> sides, const Visit& visit) {
  for (std::size_t first = 0, last = 0; first < sides.size(); first = last) {
    while (last < sides.size() && sides[last].ends == sides[first].ends) ++last;
    visit(sides.subspan(first, last - first));
  }
}

std::vector<Side> sorted_sides(const Surface& surface, std::size_t axes) {
  std::vector<Side> sides;
  sides.reserve(3 * surface.triangles.size());
  for (std::uint32_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
    for (std::size_t k = 0; k < 3; ++k) {
      const std::uint32_t from = surface.triangles[triangle][k];
      const std::uint32_t to = surface.triangles[triangle][(k + 1) % 3];
      if (axes == 2 && surface.vertices[from][2] == surface.vertices[to][2]) continue;
      sides.push_back({{std::min(from, to), std::max(from, to)}, triangle, from < to});
    }
  }
  std::ranges::stable_sort(
      sides, {}, [](const Side& side) { return std::uint64_t{side.ends[0]} << 32U | side.ends[1]; });
  return sides;
}

}  // namespace

void weld(Surface& surface, double tolerance) {
  // Near vertices are near along any direction, and few others are along one that no drawing favours.
  constexpr Vector slant{0.4364357804719848, 0.5773502691896258, 0.6900655593423543};
  std::vector<std::uint32_t> merged(surface.vertices.size(), none);
  std::vector<std::pair<double, std::uint32_t>> order;
  for (const Triangle& triangle : surface.triangles) {
    for (const std::uint32_t corner : triangle) {
      if (std::exchange(merged[corner], 0) == none)
        order.emplace_back(dot(surface.vertices[corner], slant), corner);
    }
  }
  std::ranges::sort(order);
  std::vector<Vector> kept;
  std::size_t oldest = 0;
  for (const auto& [along, vertex] : order) {
    const Vector& point = surface.vertices[vertex];
    while (oldest < kept.size() && dot(kept[oldest], slant) < along - tolerance) ++oldest;
    std::size_t match = oldest;
    while (match < kept.size() && length(kept[match] - point) > tolerance) ++match;
    if (match == kept.size()) kept.push_back(point);
    merged[vertex] = static_cast<std::uint32_t>(match);
  }
  // In the file's order again, so that rounding does not change how the vertices are numbered.
  std::vector<std::uint32_t> numbers(kept.size(), none);
  surface.vertices.clear();
  for (Triangle& triangle : surface.triangles) {
    for (std::uint32_t& corner : triangle) {
      std::uint32_t& number = numbers[merged[corner]];
      if (number == none) {
        number = static_cast<std::uint32_t>(surface.vertices.size());
        surface.vertices.push_back(kept[merged[corner]]);
      }
      corner = number;
    }
  }
  surface.vertices.shrink_to_fit();
  std::erase_if(surface.triangles, [](const Triangle& corners) {
    return corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0];
  });
}

Topology::Topology(const Surface& surface, std::size_t axes)
    : patches(surface.triangles.size(), none), is_reversed(surface.triangles.size()) {
  const std::vector<Side> sides = sorted_sides(surface, axes);
  struct Link {
    std::uint32_t triangle = none;
    bool disagrees = false;
  };
  std::vector<std::array<Link, 3>> links(surface.triangles.size());
  for_each_edge(sides, [&](std::span<const Side> edge) {
    if (edge.size() % 2 == 1) open_edges.push_back(edge[0].ends);
    for (std::size_t k = 0; k < 2 && edge.size() == 2; ++k) {
      *std::ranges::find(links[edge[k].triangle], none, &Link::triangle) = {edge[1 - k].triangle,
                                                                            edge[0].rises == edge[1].rises};
    }
  });
  for (std::uint32_t first = 0; first < patches.size(); ++first) {
    if (patches[first] != none) continue;
    patches[first] = patch_count++;
    for (std::vector<std::uint32_t> front{first}; !front.empty();) {
      const std::uint32_t triangle = front.back();
      front.pop_back();
      for (const Link& link : links[triangle]) {
        if (link.triangle == none || patches[link.triangle] != none) continue;
        patches[link.triangle] = patches[first];
        is_reversed[link.triangle] = is_reversed[triangle] != link.disagrees;
        front.push_back(link.triangle);
      }
    }
  }
  bodies.resize(patch_count);
  std::iota(bodies.begin(), bodies.end(), 0);
  const auto root = [&](std::uint32_t patch) {
    while (bodies[patch] != patch) patch = bodies[patch] = bodies[bodies[patch]];
    return patch;
  };
  for_each_edge(sides, [&](std::span<const Side> edge) {
    std::uint32_t joint = none;
    for (const Side& side : edge) {
      const auto is_alike = [&](const Side& other) {
        return patches[other.triangle] == patches[side.triangle];
      };
      if (std::ranges::count_if(edge, is_alike) % 2 == 0) continue;
      const std::uint32_t body = root(patches[side.triangle]);
      if (joint == none) joint = body;
      bodies[body] = joint;
    }
  });
  for (std::uint32_t patch = 0; patch < patch_count; ++patch) bodies[patch] = root(patch);
}

Topology drop_repeats(Surface& surface, std::size_t axes) {
  std::vector<std::pair<Triangle, std::size_t>> order;
  for (Triangle triangle : surface.triangles) {
    std::ranges::sort(triangle);
    order.emplace_back(triangle, order.size());
  }
  std::ranges::stable_sort(order);
  std::vector<Triangle> all = surface.triangles;
  for (std::size_t k = 1; k < order.size(); ++k) {
    if (order[k].first == order[k - 1].first) surface.triangles[order[k].second][0] = none;
  }
  std::erase_if(surface.triangles, [](const Triangle& triangle) { return triangle[0] == none; });
  Topology without(surface, axes);
  if (without.open_edges.empty() || all.size() == surface.triangles.size()) return without;
  surface.triangles.swap(all);
  if (Topology with(surface, axes); with.open_edges.empty()) return with;
  surface.triangles.swap(all);
  return without;
}

}  // namespace sphagnum::mesh
