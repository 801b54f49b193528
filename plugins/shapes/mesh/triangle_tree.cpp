#include "triangle_tree.hpp"

#include <numbers>

namespace sphagnum::mesh {
namespace {

constexpr std::size_t leaf_size = 4;

double squared_distance(const Vector& point, const Box& box) {
  double sum = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double gap = std::max({box.min[axis] - point[axis], point[axis] - box.max[axis], 0.0});
    sum += gap * gap;
  }
  return sum;
}

/// Where the line through `point` along `axis` meets a triangle. The triangle is cut by a plane through the
/// line, and the line passes between the two cut edges or not. Each edge gives both of its triangles the same
/// bits, so no rounding lets a line slip between them, or hit both.
std::optional<double> crossing_of(Corners corners, const Vector& point, std::size_t axis) {
  const std::size_t across = (axis + 1) % 3;
  const std::size_t up = (axis + 2) % 3;
  std::ranges::sort(corners, {}, [&](const Vector& corner) { return corner[up]; });
  if (point[up] < corners[0][up] || point[up] >= corners[2][up]) return {};
  const std::size_t short_edge = point[up] < corners[1][up] ? 0 : 1;
  const std::array<std::array<std::size_t, 2>, 2> edges{{{0, 2}, {short_edge, short_edge + 1}}};
  std::array<Vector, 2> cuts{};
  for (std::size_t k = 0; k < 2; ++k) {
    const Vector& from = corners[edges[k][0]];
    const Vector& to = corners[edges[k][1]];
    const double share = (point[up] - from[up]) / (to[up] - from[up]);
    for (const std::size_t part : {axis, across}) cuts[k][part] = std::lerp(from[part], to[part], share);
  }
  if ((cuts[0][across] > point[across]) == (cuts[1][across] > point[across])) return {};
  return std::lerp(cuts[0][axis], cuts[1][axis],
                   (point[across] - cuts[0][across]) / (cuts[1][across] - cuts[0][across]));
}

/// The point of a triangle that is nearest to another.
Vector foot_on(const Corners& corners, const Vector& point) {
  const Vector normal = area_of(corners);
  const double area_squared = dot(normal, normal);
  Vector best{};
  double least = infinity;
  for (std::size_t k = 0; k < 3; ++k) {
    const Vector edge = corners[(k + 1) % 3] - corners[k];
    const Vector offset = point - corners[k];
    if (dot(cross(edge, offset), normal) > 0) continue;
    const Vector foot = corners[k] + std::clamp(dot(offset, edge) / dot(edge, edge), 0.0, 1.0) * edge;
    if (const double squared = dot(point - foot, point - foot); squared < least) {
      least = squared;
      best = foot;
    }
  }
  return least < infinity ? best : point - dot(point - corners[0], normal) / area_squared * normal;
}

double angle_about(const Corners& corners, const Vector& foot, double tolerance) {
  double angle = 2 * std::numbers::pi;
  for (std::size_t k = 0; k < 3; ++k) {
    const Vector edge = corners[(k + 1) % 3] - corners[k];
    const Vector other = corners[(k + 2) % 3] - corners[k];
    if (length(foot - corners[k]) <= tolerance)
      return std::atan2(length(cross(edge, other)), dot(edge, other));
    if (length(cross(edge, foot - corners[k])) <= tolerance * length(edge)) angle = std::numbers::pi;
  }
  return angle;
}

}  // namespace

TriangleTree::TriangleTree(const Surface& surface) : surface_(surface) {
  std::vector<Entry> entries;
  entries.reserve(surface.triangles.size());
  for (std::uint32_t k = 0; k < surface.triangles.size(); ++k)
    entries.push_back({center_of(corners_of(surface, k)), k});
  build(entries);
}

void TriangleTree::build(std::span<Entry> entries) {
  const std::size_t index = nodes_.size();
  nodes_.emplace_back();
  Node node{.first = static_cast<std::uint32_t>(order_.size())};
  if (entries.size() <= leaf_size) {
    for (const Entry& entry : entries) {
      order_.push_back(entry.triangle);
      for (const Vector& corner : corners_of(surface_, entry.triangle)) widen(node.box, corner);
    }
  } else {
    Box centers = Box::none();
    for (const Entry& entry : entries) widen(centers, entry.center);
    const std::size_t axis = longest_axis(centers.max - centers.min);
    const auto middle = entries.begin() + std::ssize(entries) / 2;
    std::ranges::nth_element(entries, middle, {}, [&](const Entry& entry) { return entry.center[axis]; });
    build({entries.begin(), middle});
    node.second_child = static_cast<std::uint32_t>(nodes_.size());
    build({middle, entries.end()});
    node.box = nodes_[index + 1].box;
    node.box.take_in(nodes_[node.second_child].box);
  }
  node.last = static_cast<std::uint32_t>(order_.size());
  nodes_[index] = node;
}

template <class Score, class Visit>
void TriangleTree::walk(const Score& score, const double& limit, const Visit& visit,
                        std::uint32_t node) const {
  const Node& here = nodes_[node];
  if (here.second_child == 0) {
    for (std::uint32_t k = here.first; k < here.last; ++k) visit(order_[k], corners_of(surface_, order_[k]));
    return;
  }
  std::array children{std::pair{score(nodes_[node + 1].box), node + 1},
                      std::pair{score(nodes_[here.second_child].box), here.second_child}};
  if (children[1].first < children[0].first) std::swap(children[0], children[1]);
  for (const auto& [value, child] : children) {
    if (value <= limit) walk(score, limit, visit, child);
  }
}

std::vector<TriangleTree::Crossing> TriangleTree::crossings(const Vector& start, std::size_t axis) const {
  const std::size_t across = (axis + 1) % 3;
  const std::size_t up = (axis + 2) % 3;
  const auto miss = [&](const Box& box) {
    return std::max({box.min[across] - start[across], start[across] - box.max[across],
                     box.min[up] - start[up], start[up] - box.max[up], start[axis] - box.max[axis]});
  };
  std::vector<Crossing> found;
  walk(miss, 0, [&](std::uint32_t triangle, const Corners& corners) {
    if (const std::optional<double> place = crossing_of(corners, start, axis); place > start[axis])
      found.push_back({*place, triangle});
  });
  return found;
}

bool TriangleTree::is_within(const Vector& point, double distance) const {
  double limit = distance * distance;
  walk([&](const Box& box) { return squared_distance(point, box); }, limit,
       [&](std::uint32_t /*triangle*/, const Corners& corners) {
         const Vector offset = point - foot_on(corners, point);
         if (dot(offset, offset) <= limit) limit = -1;
       });
  return limit < 0;
}

std::vector<TriangleTree::Foot> TriangleTree::nearest(const Vector& point, double distance) const {
  // Feet nearer to each other than this are one, whatever the rounding.
  const double tolerance = 1e-6 * std::min(distance, longest_side(bounds())) + 1e-14 * length(point);
  double limit = distance * distance;
  std::vector<Foot> feet;
  walk([&](const Box& box) { return squared_distance(point, box); }, limit,
       [&](std::uint32_t triangle, const Corners& corners) {
         const Vector foot = foot_on(corners, point);
         if (dot(point - foot, point - foot) > limit) return;
         feet.push_back({foot, triangle});
         limit = std::min(limit, std::pow(length(point - foot) + tolerance, 2));
       });
  if (feet.empty()) return feet;
  const Vector best =
      std::ranges::min(feet, {}, [&](const Foot& foot) { return length(point - foot.point); }).point;
  std::erase_if(feet, [&](const Foot& foot) { return length(foot.point - best) > tolerance; });
  for (Foot& foot : feet)
    foot.angle = angle_about(corners_of(surface_, foot.triangle), foot.point, 2 * tolerance);
  return feet;
}

}  // namespace sphagnum::mesh
