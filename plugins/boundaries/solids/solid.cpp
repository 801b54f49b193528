#include "solid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/solid_mover.hpp>
#include <sphagnum/stage.hpp>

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

void declare_solid_fields(const Context& context, const Solid& solid) {
  if (solid.moves()) arm_field(*solid.group);
  if (solid.moves()) own_normal_field(*solid.group);
  if (solid.is_body() && !context.stages_writing(*solid.group, "acceleration").empty())
    solid.group->declare(
        {.name = applied_acceleration_name, .type = FieldType::vector, .role = FieldRole::scratch});
  if (!solid.is_watched()) return;
  for (Group* group : context.groups) {
    const Field* acceleration = group->find("acceleration");
    if (acceleration == nullptr || acceleration->declaration().role != FieldRole::rate ||
        group->find("mass") == nullptr)
      continue;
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

void refuse_overlaps(const Context& context, const std::vector<const Solid*>& solids) {
  for (const Solid* body : solids) {
    for (const Solid* other : solids) {
      if (!body->is_body() || other == body) continue;
      const Pose other_pose = context.solids().pose(*other->group);
      const auto inside = std::ranges::count_if(body->arms, [&](const Vector& arm) {
        return context.region(*other->group).contains(other_pose.unmoved(body->center + arm));
      });
      if (inside == 0) continue;
      throw InputError(body->keys.where(), fmt::format("{} particles of the body '{}' lie inside '{}'; "
                                                       "move it, or take one out of the other with 'cut'",
                                                       inside, body->group->name(), other->group->name()));
    }
  }
}

}  // namespace sphagnum
