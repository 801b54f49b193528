#include "solid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/solid_mover.hpp>
#include <sphagnum/stage.hpp>

#include "body_keys.hpp"

namespace sphagnum {

Vector unwrapped(const World& world, const Region& region, const Vector& point) {
  if (world.periods() == Vector{} || region.contains(point)) return point;
  for (int image = 0; image < 27; ++image) {
    const std::array turns{image % 3 - 1, image / 3 % 3 - 1, image / 9 - 1};
    Vector moved = point;
    for (std::size_t axis = 0; axis < 3; ++axis) moved.at(axis) += turns.at(axis) * world.period(axis);
    if (region.contains(moved)) return moved;
  }
  return point;
}

Pose about(const Vector& point, Pose pose) {
  const Vector arm = pose.turned(point - pose.pivot);
  const Vector spin = pose.angular_velocity;
  pose.pivot = point;
  pose.center = pose.center + arm;
  pose.velocity = pose.velocity + cross(spin, arm);
  pose.acceleration =
      pose.acceleration + cross(pose.angular_acceleration, arm) + cross(spin, cross(spin, arm));
  return pose;
}

void write_own_axes(Group& group, std::span<const Vector> arms) {
  arm_field(group).write_vectors(arms);
  if (Field* normals = own_normal_field(group)) normals->write(group.field(wall_normal_name).read());
}

void refuse_motion(const Group& group, const Location& where, const std::string& why) {
  throw InputError(where, fmt::format("'{}' cannot be given a motion: {}", group.name(), why));
}

void refuse_sliding(const Solid& wall, const Location& where) {
  if (wall.keys.setting("initial").find("velocity") == nullptr) return;
  refuse_motion(*wall.group, where,
                "it has an initial 'velocity', which makes a wall slide in place. Keep one of the two");
}

void measure_solid(const Context& context, Solid& solid, std::vector<Vector> points) {
  solid.arms = std::move(points);
  // From the first point, so that a scene far from zero keeps its digits.
  Vector sum{};
  const std::vector<double>& shares = solid.shape->shares;
  for (std::size_t k = 0; k < solid.arms.size(); ++k) {
    const double share = shares.empty() ? 1 : shares[k];
    sum = sum + share * (solid.arms[k] - solid.arms[0]);
    solid.cubes += share;
  }
  if (!solid.arms.empty()) solid.center = solid.arms[0] + sum / solid.cubes;
  for (Vector& point : solid.arms) point = point - solid.center;
  if (solid.is_body()) weigh_body(context, solid);
  for (const Vector& arm : solid.arms) solid.longest_arm = std::max(solid.longest_arm, length(arm));
}

void weigh_as(Solid& body, const Solid& finer) {
  for (Vector& arm : body.arms) arm = arm + (body.center - finer.center);
  body.center = finer.center;
  body.inertia = finer.inertia;
  body.longest_arm = std::max(body.longest_arm, finer.longest_arm);
}

void declare_solid_fields(const Context& context, const Solid& solid) {
  if (solid.moves()) arm_field(*solid.group);
  if (solid.moves()) own_normal_field(*solid.group);
  if (solid.is_body() && !context.stages_writing(*solid.group, "acceleration").empty())
    solid.group->declare(
        {.name = applied_acceleration_name, .type = FieldType::vector, .role = FieldRole::scratch});
  if (!solid.is_watched()) return;
  for (Group* group : context.groups) {
    const Field* force = force_field(*group);
    const bool is_pushed = group->kind() == GroupKind::deformable ||
                           (force != nullptr && force->declaration().role == FieldRole::rate);
    if (!is_pushed || group->find("mass") == nullptr || !reacts_on(*group, *solid.group)) continue;
    group->declare(
        {.name = reaction_field_name(*solid.group), .type = FieldType::vector, .role = FieldRole::internal});
  }
}

void unfix_rates(const Solid& solid) {
  if (solid.group->kind() == GroupKind::points) return;
  solid.group->field("velocity").edit();
  solid.group->field("acceleration").edit();
}

double distance_between(const World& world, const Solid& solid, const Pose& first, const Pose& second) {
  return length(world.separation(first.center, second.center)) +
         turn_between(first, second) * solid.longest_arm;
}

void loosen(const Context& context, Solid& solid) {
  Group& wall = *solid.group;
  refuse_sliding(solid, {});
  for (const char* field : {"position", "velocity", "acceleration"}) {
    for (const std::string& stage : context.stages_writing(wall, field))
      refuse_motion(wall, {}, fmt::format("the stage '{}' sets its '{}'", stage, field));
  }
  std::vector<Vector> arms = wall.position().read_vectors();
  for (Vector& arm : arms) {
    arm = unwrapped(context.world, context.region(wall), arm + context.world.origin) - solid.center;
    // An opening may have lengthened it.
    solid.longest_arm = std::max(solid.longest_arm, length(arm));
  }
  write_own_axes(wall, arms);
  solid.longest_arm = wall.ranks.max(solid.longest_arm);
}

}  // namespace sphagnum
