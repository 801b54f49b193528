#pragma once
#include <sphagnum/context.hpp>

#include "algebra.hpp"
#include "steering.hpp"

namespace sphagnum {

/// A wall, a body, or a group of points with a motion.
struct Solid {
  Group* group;
  Options keys;
  /// Empty for a body, and for a wall that stands still.
  Motion motion;
  Location motion_where;
  /// What a host has set for a wall. It overrules `motion`.
  std::optional<Steering> steering;
  /// Who wants its load. A host's wish is met from the next evaluation on.
  enum class Watch { none, scene, host_soon, host };
  Watch watch = Watch::none;

  /// Its centre of mass in its shapes, and the way from there to each particle. The arms are kept only until
  /// the device has them.
  Vector3 center = Vector3::Zero();
  std::vector<Vector> arms;
  double longest_arm = 0;

  /// Of a body. It is 1 kg until the group is filled.
  Inertia inertia{.mass = 1};

  bool is_body() const { return group->kind() == GroupKind::body; }
  bool moves() const { return is_body() || motion || steering; }
  bool is_watched() const { return is_body() || watch != Watch::none; }
  /// Of one that moves, and is no body.
  Pose driven_pose(double time) const { return steering ? steering->at(time) : motion(time); }
};

/// The internal field that holds a moving solid's arms.
inline Field& arm_field(Group& group) {
  return group.declare({.name = "_arm", .type = FieldType::vector, .role = FieldRole::internal});
}

/// Filling has wrapped a point into the periodic ranges; this is the image that its shapes hold.
Vector unwrapped(const World& world, const Region& region, const Vector& point);
/// The same motion, told of another point of the shapes.
Pose about(const Vector3& point, Pose pose);

/// Its arms, and the reactions on it if its load is wanted.
void declare_solid_fields(const Context& context, const Solid& solid);
/// Gives a wall that has stood still so far its arms.
void loosen(const Context& context, Solid& solid);

[[noreturn]] void refuse_motion(const Group& group, const Location& where, const std::string& why);
void refuse_sliding(const Solid& wall, const Location& where);
/// A body that starts inside another solid has no way out.
void refuse_overlaps(const Context& context, const std::vector<const Solid*>& solids);

}  // namespace sphagnum
