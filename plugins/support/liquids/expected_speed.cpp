#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <sphagnum/diagnosis.hpp>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/host_vectors.hpp>
#include <sphagnum/open_boundary.hpp>
#include <sphagnum/registry.hpp>
#include <sphagnum/support/basins.hpp>
#include <sphagnum/support/review.hpp>
#include <sphagnum/support/vectors.hpp>
#include <sphagnum/surroundings.hpp>

#include "relative_speed.hpp"

namespace sphagnum {
namespace {

/// The least and the greatest height of some groups' particles, with their half spacings.
std::pair<double, double> heights_of(const World& world, const Groups& groups) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  const Vector up = world.up();
  for (const Group* group : groups) {
    const HostVectors positions(group->position());
    for (std::size_t k = 0; k < positions.size(); ++k) {
      low = std::min(low, dot(positions[k], up));
      high = std::max(high, dot(positions[k], up));
    }
    low = -group->ranks.max(-low);
    high = group->ranks.max(high);
  }
  return {low - *world.spacing / 2, high + *world.spacing / 2};
}

/// The greatest pressure that `initial` gives a fluid, above or below the background.
double initial_pressure(const Context& context, Group& fluid, double background_pressure) {
  std::vector<double> pressures;
  if (context.is_initialised(fluid.field("pressure"))) pressures = fluid.field("pressure").read();
  double greatest = 0;
  for (const double pressure : pressures)
    greatest = std::max(greatest, std::abs(pressure - background_pressure));
  return fluid.ranks.max(greatest);
}

double displaced_mass(const Group& group) {
  const std::vector<double> masses = group.field("mass").read();
  return group.ranks.sum(std::vector{std::accumulate(masses.begin(), masses.end(), 0.0)})[0];
}

/// What Laplace's pressure could drive, if the lesser of two fluids were one drop. `other` may be null.
double capillary_speed(const World& world, const Group& fluid, const Group* other, double tension) {
  const auto volume_of = [](const Group& group) { return displaced_mass(group) / *group.rest_density; };
  const Group& second = other != nullptr ? *other : fluid;
  const double volume = std::min(volume_of(fluid), volume_of(second)) / std::numbers::pi;
  const double radius =
      std::max(world.dimensions == 2 ? std::sqrt(volume) : std::cbrt(0.75 * volume), 4 * *world.spacing);
  return std::sqrt(2 * (world.dimensions - 1) * tension / radius /
                   std::max(*fluid.rest_density, *second.rest_density));
}

/// Of a wall's centre. A sudden start is a speed, and is counted as one.
double greatest_acceleration(Context& context, const Group& wall) {
  double greatest = 0;
  for (const Pose& pose : poses_over_run(context, wall))
    greatest = std::max(greatest, length(pose.acceleration));
  return greatest;
}

/// The height of fluid that weighs as much as a body does. A piston puts that head on the fluid below it.
double head_of_body(const Context& context, Group& body) {
  const double displaced = displaced_mass(body);
  const auto [bottom, top] = heights_of(context.world, {&body});
  // One of many is taken to be a cube.
  const double volume =
      displaced / *body.rest_density / static_cast<double>(context.solids().inertias(body).size());
  const double height =
      context.solids().holds_many(body) ? std::pow(volume, 1.0 / context.world.dimensions) : top - bottom;
  return context.solids().inertia(body).mass / displaced * height;
}

/// The longest side of the box around some groups.
double extent_of(const Groups& groups) {
  Box box = Box::none();
  for (const Group* group : groups) box.take_in(box_around(group->position().values()).merged(group->ranks));
  return box.is_empty() ? 0 : std::ranges::max(box.max - box.min);
}

}  // namespace

std::vector<Pose> poses_over_run(Context& context, const Group& wall) {
  const World& world = context.world;
  constexpr std::size_t moments = 509;
  std::vector<Pose> poses(context.solids().moves(wall) ? moments : 0);
  for (std::size_t k = 0; k < poses.size(); ++k) {
    context.time = std::lerp(world.start_time, world.end_time, (static_cast<double>(k) + 0.5) / moments);
    poses[k] = context.solids().pose(wall);
  }
  context.time = world.start_time;
  return poses;
}

Speed expected_speed(Context& context, const Groups& fluids, double background_pressure) {
  const World& world = context.world;
  const Groups groups = context.select({{"wall"}, {"body"}});
  std::vector<std::vector<Vector>> solids;
  for (const Group* group : groups) solids.push_back(group->position().read_vectors());

  // Bernoulli's equation, for the fastest thing and the longest fall together.
  const double gravity = length(world.gravity);
  const Groups liquids = without_gases(context, fluids);
  double height = gravity > 0 ? survey_basins(context, liquids, solids).height : 0;
  const auto [bottom, level] = heights_of(world, liquids);
  for (Group* body : context.of_kind(GroupKind::body)) {
    if (gravity > 0 && level > bottom) height = std::max(height, heights_of(world, {body}).first - bottom);
  }
  for (Group* solid : context.of_kind(GroupKind::deformable)) {
    const auto [foot, top] = heights_of(world, {solid});
    const bool is_held = notes_on(context, *solid).keys->has("clamp");
    if (gravity > 0 && level > bottom && !is_held)
      height = std::max(height, (is_soil(*solid) ? top : foot) - bottom);
  }
  Speed greatest = greatest_relative_speed(context, fluids, groups, solids);
  if (height > 0) {
    greatest = {
        std::hypot(greatest.value, std::sqrt(2 * gravity * height)),
        fmt::format("a height of {:.3g} m{}{}", height, greatest.value > 0 ? " and " : "", greatest.cause)};
  }
  const auto note = [&](double speed, std::string cause) {
    if (speed > greatest.value) greatest = {speed, std::move(cause)};
  };
  for (Group* fluid : fluids) {
    // The pressure of a gas is taken to be held by a liquid.
    const double density = *(notes_on(context, *fluid).is_gas ? liquids[0] : fluid)->rest_density;
    note(std::sqrt(2 * initial_pressure(context, *fluid, background_pressure) / density),
         fmt::format("the initial pressure of '{}'", fluid->name()));
    // A liquid must be far stiffer than the gas that it traps.
    if (const GroupNotes& notes = notes_on(context, *fluid); notes.is_gas && notes.own_state) {
      note(notes.own_state->sound_speed.value_or(0) / 10 *
               std::sqrt(std::min(50 * *fluid->rest_density / density, 1.0)),
           fmt::format("the stiffness of '{}'", fluid->name()));
    }
    for (const auto& [other, tension] : notes_on(context, *fluid).surface_tensions)
      note(capillary_speed(world, *fluid, other, tension),
           fmt::format("the surface tension of '{}'", fluid->name()));
  }
  for (Group* body : context.of_kind(GroupKind::body))
    note(std::sqrt(2 * gravity * head_of_body(context, *body)),
         fmt::format("the weight of '{}'", body->name()));
  for (const OpenBoundary* boundary : open_boundaries_of(context))
    note(boundary->expected_speed(), "its openings");
  for (Group* fluid : greatest.value == 0 ? fluids : Groups{}) {
    // A fluid that moves as one is stirred only by terms, which its own speed is the best guess for.
    double speed = 0;
    for (const Vector& velocity : fluid->field("velocity").read_vectors())
      speed = std::max(speed, length(velocity));
    note(fluid->ranks.max(speed), fmt::format("the velocity of '{}'", fluid->name()));
  }
  if (gravity > 0) return greatest;
  // With no surface to give way, the flow speeds up around obstacles, and along the middle of a pipe.
  if (!open_boundaries_of(context).empty()) greatest = {1.5 * greatest.value, "1.5 times " + greatest.cause};
  for (const Group* wall : context.of_kind(GroupKind::wall)) {
    // An acceleration acts on enclosed fluid as gravity would.
    const double acceleration = greatest_acceleration(context, *wall);
    note(std::sqrt(acceleration * extent_of(fluids)),
         fmt::format("the {:.3g} m/s2 of '{}'", acceleration, wall->name()));
  }
  return greatest;
}

}  // namespace sphagnum
