#include "interior.hpp"

namespace sphagnum::mesh {
namespace {

/// A line enters or leaves a body.
void toggle(std::vector<std::uint32_t>& bodies, std::uint32_t body) {
  const auto place = std::ranges::lower_bound(bodies, body);
  if (place != bodies.end() && *place == body) {
    bodies.erase(place);
  } else {
    bodies.insert(place, body);
  }
}

}  // namespace

Interior::Interior(const Surface& surface, const Topology& topology, const TriangleTree& tree)
    : tree_(tree), bodies_(topology.patch_count) {
  for (const std::uint32_t patch : topology.patches) body_of_triangle_.push_back(topology.bodies[patch]);
  // Those that hold all of a body. One that only touches it from within loses it on one side of the shift.
  std::vector<std::optional<BodySet>> holders(bodies_.size());
  const Vector shift = 1e-6 * longest_side(tree.bounds()) * Vector{0.5, 0.7, 1.1};
  for (std::size_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
    const std::uint32_t body = body_of_triangle_[triangle];
    std::optional<BodySet>& holding = holders[body];
    if (holding && holding->empty()) continue;
    const Corners corners = corners_of(surface, triangle);
    const Vector center = center_of(corners);
    // An outline's corners lie on its open top and bottom, so these are a little way in from them.
    for (const Vector& corner : corners) {
      for (const double side : {-1.0, 1.0}) {
        const BodySet around = bodies_around(corner + 1e-3 * (center - corner) + side * shift);
        if (!holding) holding = around;
        std::erase_if(*holding, [&](std::uint32_t other) {
          return other == body || !std::ranges::binary_search(around, other);
        });
      }
    }
  }
  for (std::size_t body = 0; body < bodies_.size(); ++body) {
    if (!holders[body] || holders[body]->empty()) continue;
    bodies_[body].parent =
        std::ranges::max(*holders[body], {}, [&](std::uint32_t other) { return holders[other]->size(); });
  }
  for (Body& body : bodies_) {
    std::size_t depth = 0;
    for (auto above = body.parent; above && depth < bodies_.size(); above = bodies_[*above].parent) ++depth;
    body.is_cavity = depth % 2 == 1;
  }
}

Interior::BodySet Interior::bodies_around(const Vector& point) const {
  BodySet around;
  for (const auto& crossing : tree_.crossings(point, 0)) toggle(around, body_of_triangle_[crossing.triangle]);
  return around;
}

bool Interior::is_solid(const BodySet& around) const {
  return std::ranges::any_of(around, [&](std::uint32_t body) {
    return !bodies_[body].is_cavity &&
           std::ranges::none_of(around, [&](std::uint32_t other) { return bodies_[other].parent == body; });
  });
}

bool Interior::contains(const Vector& point) const {
  return point[0] >= tree_.bounds().min[0] && is_solid(bodies_around(point));
}

double Interior::volume() const {
  constexpr int lines = 8192;
  constexpr double golden = 0.6180339887498949;
  const Box& box = tree_.bounds();
  const Vector size = box.max - box.min;
  double inside = 0;
  for (int line = 0; line < lines; ++line) {
    // A Fibonacci lattice: no two lines share a y or a z, so thin plates are met too.
    std::vector crossings = tree_.crossings({-infinity, box.min[1] + size[1] * (line + 0.5) / lines,
                                             box.min[2] + size[2] * std::fmod((line + 0.5) * golden, 1)},
                                            0);
    std::ranges::sort(crossings, {}, &TriangleTree::Crossing::place);
    BodySet around;
    for (std::size_t k = 0; k + 1 < crossings.size(); ++k) {
      toggle(around, body_of_triangle_[crossings[k].triangle]);
      if (is_solid(around)) inside += crossings[k + 1].place - crossings[k].place;
    }
  }
  return inside / lines * size[1] * size[2];
}

}  // namespace sphagnum::mesh
