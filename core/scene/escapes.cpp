#include "escapes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace sphagnum {

void Escapes::look(const Context& context) {
  const World& world = context.world;
  const Groups fluids = context.of_kind(GroupKind::fluid);
  if (world.domain || reported_.size() == fluids.size()) return;
  constexpr double endless = std::numeric_limits<double>::infinity();
  Box walls{{endless, endless, endless}, {-endless, -endless, -endless}};
  double size = 0;
  for (const Group* wall : context.of_kind(GroupKind::wall)) {
    for (const Vector& point : wall->position().read_vectors()) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        walls.min.at(axis) = std::min(walls.min.at(axis), point.at(axis));
        walls.max.at(axis) = std::max(walls.max.at(axis), point.at(axis));
        size = std::max(size, walls.max.at(axis) - walls.min.at(axis));
      }
    }
  }
  if (size == 0) return;
  const Vector up = world.up();
  const auto has_escaped = [&](const Vector& point) {
    for (std::size_t axis = 0; axis < world.axes(); ++axis) {
      // What flies up comes down again.
      if (world.period(axis) == 0 && ((point.at(axis) < walls.min.at(axis) - size / 2 && up.at(axis) >= 0) ||
                                      (point.at(axis) > walls.max.at(axis) + size / 2 && up.at(axis) <= 0)))
        return true;
    }
    return false;
  };
  for (const Group* fluid : fluids) {
    const std::vector<Vector> points =
        reported_.contains(fluid) ? std::vector<Vector>{} : fluid->position().read_vectors();
    const auto first = std::ranges::find_if(points, has_escaped);
    if (first == points.end()) continue;
    reported_.insert(fluid);
    context.log(
        LogLevel::warning,
        fmt::format("step {}, t = {:.9g} s: by its 'position', {} has escaped from the walls, as have {} "
                    "more. They stay in the run; a 'domain' would remove and count them",
                    context.steps, context.time,
                    context.describe_particle(*fluid, static_cast<std::size_t>(first - points.begin())),
                    std::ranges::count_if(points, has_escaped) - 1));
  }
}

}  // namespace sphagnum
