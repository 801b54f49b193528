#include "escapes.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace sphagnum {
namespace {

void widen(std::optional<Box>& box, const Groups& groups) {
  for (const Group* group : groups) {
    for (const Vector& point : group->position().read_vectors()) {
      if (!box) box = Box{point, point};
      for (std::size_t axis = 0; axis < 3; ++axis) {
        box->min.at(axis) = std::min(box->min.at(axis), point.at(axis));
        box->max.at(axis) = std::max(box->max.at(axis), point.at(axis));
      }
    }
  }
}

}  // namespace

void Escapes::note_start(const Context& context) {
  const auto has_particles = [](const Group* group) { return group->size() > 0; };
  is_watching_ =
      !context.world.domain && std::ranges::any_of(context.of_kind(GroupKind::wall), has_particles);
  if (is_watching_) widen(fluids_at_start_, context.of_kind(GroupKind::fluid));
}

void Escapes::look(const Context& context) {
  const World& world = context.world;
  const Groups fluids = context.of_kind(GroupKind::fluid);
  if (!is_watching_ || reported_.size() == fluids.size()) return;
  std::optional<Box> occupied = fluids_at_start_;
  widen(occupied, context.of_kind(GroupKind::wall));
  const Box home = occupied.value_or(Box{});
  double size = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) size = std::max(size, home.max.at(axis) - home.min.at(axis));
  if (size == 0) return;
  const Vector up = world.up();
  const auto has_escaped = [&](const Vector& point) {
    for (std::size_t axis = 0; axis < world.axes(); ++axis) {
      // What flies up comes down again.
      if (world.period(axis) == 0 && ((point.at(axis) < home.min.at(axis) - size / 2 && up.at(axis) >= 0) ||
                                      (point.at(axis) > home.max.at(axis) + size / 2 && up.at(axis) <= 0)))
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
