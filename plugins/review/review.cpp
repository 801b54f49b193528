#include "review.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "basins.hpp"
#include "scheme_parts/vectors.hpp"
#include "thin_walls.hpp"

namespace sphagnum {
namespace {

/// The density varies by the square of the Mach number. The usual aim is 0.1; this leaves room for rounding.
constexpr double greatest_mach = 0.125;

std::string place_text(const World& world, const Vector& position) {
  Vector place = position + world.origin;
  // To a hundredth of a spacing, whatever the size of the coordinates.
  const double digit = std::pow(10, std::floor(std::log10(*world.spacing)) - 1);
  for (double& part : place) part = std::round(part / digit) * digit + 0.0;
  return fmt::format("({:.12g})", fmt::join(std::span(place).first(world.axes()), ", "));
}

double initial_speed(const Group& group) {
  const Field& velocity = group.field("velocity");
  if (group.size() == 0 ||
      (velocity.uniform() && std::ranges::count(*velocity.uniform(), 0.0) == group.dimensions()))
    return 0;
  return length(
      std::ranges::max(velocity.read_vectors(), {}, [](const Vector& row) { return dot(row, row); }));
}

/// The greatest that a wall's motion gives any of its particles during the run, or that a body starts with.
double rigid_speed(Context& context, const Group& solid) {
  if (!context.solids().moves(solid)) return 0;
  const World& world = context.world;
  const std::vector<Vector> positions = solid.position().read_vectors();
  const Pose start = context.solids().pose(solid);
  std::vector<Vector> samples;
  for (std::size_t k = 0; k < positions.size(); k += positions.size() / 1000 + 1)
    samples.push_back(
        start.unmoved(start.center + world.separation(positions[k] + world.origin, start.center)));
  double speed = 0;
  // At golden steps, which no period of the motion keeps time with.
  for (int moment = 0; moment < (solid.kind() == GroupKind::wall ? 256 : 1); ++moment) {
    context.time = std::lerp(world.start_time, world.end_time, std::fmod(moment * 0.6180339887498949, 1));
    const Pose pose = context.solids().pose(solid);
    for (const Vector& point : samples)
      speed = std::max(speed,
                       length(pose.velocity + cross(pose.angular_velocity, pose.moved(point) - pose.center)));
  }
  context.time = world.start_time;
  return speed;
}

void review_sound_speed(Context& context, const Groups& groups, double height, double sound_speed,
                        const Location& where) {
  double speed = std::sqrt(length(context.world.gravity) * height);
  std::string cause = fmt::format("a height of fluid of {:.3g} m", height);
  for (const Group* group : groups) {
    const double own = std::max(group->ranks.max(initial_speed(*group)), rigid_speed(context, *group));
    if (own <= speed) continue;
    speed = own;
    cause = fmt::format("the {:.3g} m/s of '{}'", speed, group->name());
  }
  if (speed <= greatest_mach * sound_speed) return;
  context.log(
      LogLevel::warning,
      fmt::format("{}: a sound speed of {:.3g} m/s is too low for {}: the fluid would be compressed by "
                  "about {:.3g} %; raise 'sound_speed' to {:.3g} or more",
                  where.text(), sound_speed, cause, 100 * std::min(1.0, std::pow(speed / sound_speed, 2)),
                  10 * speed));
}

}  // namespace

void review_liquid(Context& context, const Groups& fluids, double sound_speed, const Location& where) {
  const World& world = context.world;
  Groups groups = context.select({{"wall"}, {"body"}});
  std::vector<std::vector<Vector>> solids;
  for (const Group* group : groups) solids.push_back(group->position().read_vectors());

  for (std::size_t k = 0; k < groups.size(); ++k) {
    if (groups[k]->kind() != GroupKind::wall) continue;
    const std::optional<ThinPart> part = find_thin_part(world, *context.support, solids[k], solids);
    if (!part) continue;
    context.log(
        LogLevel::warning,
        fmt::format("{}: the wall '{}' is about {:.2g} m thick at {}, thinner than the kernel's support of "
                    "{:.3g} m, so fluid may press into it or feel what is behind it; make it {:.0f} layers "
                    "thick, narrow the spacing, or give a mesh a 'shell'",
                    groups[k]->where.text(), groups[k]->name(), part->thickness,
                    place_text(world, part->place), *context.support,
                    std::ceil(*context.support / *world.spacing - 1e-6)));
  }

  const Survey survey = survey_basins(context, fluids, solids);
  if (const std::optional<Leak>& leak = survey.leak) {
    context.log(
        LogLevel::warning,
        fmt::format("{}: '{}' can leave through a gap in the walls near {}; close it with a wall, or put "
                    "an 'outlet' there. If it lies outside the walls, 'cut' it away",
                    leak->fluid->where.text(), leak->fluid->name(), place_text(world, leak->place)));
  }

  groups.insert(groups.end(), fluids.begin(), fluids.end());
  review_sound_speed(context, groups, survey.height, sound_speed, where);
}

}  // namespace sphagnum
