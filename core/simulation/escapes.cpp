#include "escapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/internal/host_vectors.hpp>
#include <sphagnum/internal/slices.hpp>

#include "adapters/internals.hpp"
#include "parallel/boxes.hpp"
#include "wall_columns.hpp"

namespace sphagnum {
namespace {

void widen(Box& box, const Groups& groups) {
  for (const Group* group : groups) box.take_in(box_around(*group).merged(group->ranks));
}

struct Escaped {
  std::size_t count = 0;
  /// A description of one of them.
  std::string example;
};

Escaped find_escaped(const Context& context, const Group& fluid,
                     const std::function<bool(const Vector&)>& has_escaped) {
  const HostVectors points(fluid.position());
  // The test may ask openings, which can be a plugin's.
  const bool allows_threads = context.internals().open_boundaries.empty();
  const std::vector<std::size_t> escaped = collect_items<std::size_t>(
      {points.size(), allows_threads}, [&](std::size_t k, std::vector<std::size_t>& found) {
        if (has_escaped(points[k])) found.push_back(k);
      });
  return {fluid.ranks.sum(escaped.size()),
          fluid.ranks.first(escaped.empty() ? "" : context.describe_particle(fluid, escaped[0]))};
}

/// How some particles stand among the walls.
struct Standing {
  std::size_t held = 0;
  bool is_uncovered = false;
  double lowest = std::numeric_limits<double>::infinity();

  void take_in(const Standing& other) {
    held += other.held;
    is_uncovered = is_uncovered || other.is_uncovered;
    lowest = std::min(lowest, other.lowest);
  }
};

/// Of this rank's particles.
Standing standing_of(const Group& fluid, const WallColumns& walls) {
  const HostVectors points(fluid.position());
  const auto of_slice = [&](const Slice& slice) {
    Standing part;
    for (std::size_t k = slice.first; k < slice.end; ++k) {
      const Vector point = points[k];
      part.take_in(
          {walls.holds(point) ? 1U : 0U, part.is_uncovered || walls.is_on_top(point), walls.height(point)});
    }
    return part;
  };
  Standing all;
  for (const Standing& part : map_slices({points.size(), walls.allows_threads()}, of_slice))
    all.take_in(part);
  return all;
}

}  // namespace

void Escapes::note_start(const Context& context) {
  const auto has_particles = [](const Group* group) { return group->total() > 0; };
  const Groups fluids = context.of_kind(GroupKind::fluid);
  has_walls_ = !fluids.empty() && std::ranges::any_of(context.of_kind(GroupKind::wall), has_particles);
  if (!has_walls_) return;
  widen(fluids_at_start_, fluids);
  const WallColumns walls(context);
  std::size_t all = 0;
  std::size_t held = 0;
  bool is_uncovered = false;
  double lowest = std::numeric_limits<double>::infinity();
  for (const Group* fluid : fluids) {
    const Standing standing = standing_of(*fluid, walls);
    is_uncovered = is_uncovered || standing.is_uncovered;
    lowest = std::min(lowest, standing.lowest);
    all += fluid->total();
    held += fluid->ranks.sum(standing.held);
  }
  lowest = context.ranks.min(lowest);
  if (!context.ranks.any(is_uncovered) && walls.lowest_top > lowest) closed_above_ = lowest - walls.bottom;
  // Without gravity, only closed walls hold anything.
  if (walls.has_gravity() || closed_above_)
    held_share_ = all == 0 ? 1 : static_cast<double>(held) / static_cast<double>(all);
}

Escapes::Test Escapes::far_from_walls(const Context& context) const {
  const World& world = context.world;
  Box home = fluids_at_start_;
  widen(home, context.of_kind(GroupKind::wall));
  double size = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) size = std::max(size, home.max.at(axis) - home.min.at(axis));
  return [&world, home, size, up = world.up()](const Vector& point) {
    for (std::size_t axis = 0; axis < world.axes() && size > 0 && !world.domain; ++axis) {
      // What flies up comes down again.
      if (world.period(axis) == 0 && ((point.at(axis) < home.min.at(axis) - size / 2 && up.at(axis) >= 0) ||
                                      (point.at(axis) > home.max.at(axis) + size / 2 && up.at(axis) <= 0)))
        return true;
    }
    return false;
  };
}

Escapes::Test Escapes::outside_walls(const Context& context) const {
  // Such walls are obstacles, and were never meant to hold the fluid.
  if (held_share_ <= 0.5) return far_from_walls(context);
  WallColumns walls(context);
  // A lid may have moved away.
  const bool is_closed = closed_above_ && walls.lowest_top - walls.bottom > *closed_above_;
  const bool has_inlets = !context.internals().open_boundaries.empty();
  const Box start =
      held_share_ < 1 ? widened(fluids_at_start_, *context.world.spacing, context.world.real) : Box::none();
  return [&context, walls = std::move(walls), is_closed, has_inlets, start](const Vector& point) {
    if (is_closed && walls.is_on_top(point)) return true;
    // Above open walls, an inlet's jet may still be on its way in.
    if (has_inlets && !is_closed && walls.height(point) > walls.top) return false;
    return !walls.holds(point) && !overlap({point, point}, start, context.world);
  };
}

void Escapes::look(const Context& context) {
  const Groups fluids = context.of_kind(GroupKind::fluid);
  if (!has_walls_ || context.world.domain || reported_.size() == fluids.size()) return;
  const Test is_far = far_from_walls(context);
  for (const Group* fluid : fluids) {
    const Escaped escaped = reported_.contains(fluid) ? Escaped{} : find_escaped(context, *fluid, is_far);
    if (escaped.count == 0) continue;
    reported_.insert(fluid);
    context.log(
        LogLevel::warning,
        fmt::format("step {}, t = {:.9g} s: by its 'position', {} has escaped from the walls, as have {} "
                    "more. They stay in the run; a 'domain' would remove and count them",
                    context.steps, context.time, escaped.example, escaped.count - 1));
  }
}

void Escapes::count(const Context& context) {
  if (!has_walls_ || context.steps == 0) return;
  const Test is_outside = outside_walls(context);
  for (const Group* fluid : context.of_kind(GroupKind::fluid)) {
    const Escaped escaped = find_escaped(context, *fluid, is_outside);
    if (escaped.count == 0) continue;
    context.log(
        LogLevel::warning,
        fmt::format("{} of the {} particles of '{}' have escaped by step {}{}; for example, {} has escaped "
                    "from the walls",
                    escaped.count + fluid->lost, fluid->total() + fluid->lost, fluid->name(), context.steps,
                    fluid->lost > 0 ? ", counting those that left the domain" : "", escaped.example));
  }
}

}  // namespace sphagnum
