#include "escapes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ranks/boxes.hpp"

namespace sphagnum {
namespace {

void widen(Box& box, const Groups& groups) {
  for (const Group* group : groups) box.take_in(box_around(*group).merged(group->ranks));
}

}  // namespace

void Escapes::note_start(const Context& context) {
  const auto has_particles = [](const Group* group) { return group->total() > 0; };
  is_watching_ =
      !context.world.domain && std::ranges::any_of(context.of_kind(GroupKind::wall), has_particles);
  if (is_watching_) widen(fluids_at_start_, context.of_kind(GroupKind::fluid));
}

void Escapes::look(const Context& context) {
  const World& world = context.world;
  const Groups fluids = context.of_kind(GroupKind::fluid);
  if (!is_watching_ || reported_.size() == fluids.size()) return;
  Box home = fluids_at_start_;
  widen(home, context.of_kind(GroupKind::wall));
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
    const std::size_t count =
        fluid->ranks.sum(static_cast<std::size_t>(std::ranges::count_if(points, has_escaped)));
    if (count == 0) continue;
    const auto index = static_cast<std::size_t>(first - points.begin());
    reported_.insert(fluid);
    context.log(
        LogLevel::warning,
        fmt::format("step {}, t = {:.9g} s: by its 'position', {} has escaped from the walls, as have {} "
                    "more. They stay in the run; a 'domain' would remove and count them",
                    context.steps, context.time,
                    fluid->ranks.first(index < points.size() ? context.describe_particle(*fluid, index) : ""),
                    count - 1));
  }
}

}  // namespace sphagnum
