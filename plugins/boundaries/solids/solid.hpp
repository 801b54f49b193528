#pragma once
#include <sphagnum/internal/true_shape.hpp>

#include "matrices.hpp"
#include "steering.hpp"

namespace sphagnum {

struct ManyBodies;

/// A wall, a body, a group of many bodies, or a group of points with a motion. Each form that the bodies of
/// such a group have is a Solid too.
struct Solid {
  Group* group;
  Options keys;
  /// Empty for a body, and for a wall that stands still.
  Motion motion;
  Location motion_where;
  /// The times of the rows, if the motion has a table.
  std::vector<double> motion_rows;
  /// Whether the scene has lost its motion since a checkpoint, so that `motion` only holds it in place.
  bool is_held = false;
  /// What a host has set for a wall. It overrules `motion`.
  std::optional<Steering> steering;
  /// Who wants its load. A host's wish is met from the next evaluation on.
  enum class Watch { none, scene, host_soon, host };
  Watch watch = Watch::none;

  /// Its centre of mass in its shapes, and the way from there to each particle. The arms are kept only until
  /// the device has them.
  Vector center{};
  std::vector<Vector> arms;
  double longest_arm = 0;
  /// The volume of its particles, in cubes of the spacing.
  double cubes = 0;

  /// Of a body. It is 1 kg until the group is filled.
  Inertia inertia{.mass = 1};

  /// Its shapes, and what they really fill. The second is known only while the scene loads.
  const Region* region = nullptr;
  const TrueShape* shape = nullptr;
  /// Null unless it holds many bodies.
  std::shared_ptr<ManyBodies> many = {};
  /// The index of its frame, or of the first of its bodies'. A body's state has the same index.
  std::size_t frame = 0;

  bool is_body() const { return group->kind() == GroupKind::body; }
  bool moves() const { return is_body() || motion || steering; }
  bool is_driven_wall() const { return group->kind() == GroupKind::wall && motion && !steering; }
  bool is_watched() const { return is_body() || watch != Watch::none; }
  /// Of one that moves, and is no body.
  Pose driven_pose(double time) const { return steering ? steering->at(time) : motion(time); }
};

/// One rigid body: a whole group, or one of the many in a group.
struct Member {
  const Solid* solid;
  const Solid* form;
  /// From the form's shapes to the scene at the start, about the centre of mass.
  Pose start;
  /// The id of its first particle.
  std::size_t first_particle = 0;
};

/// The internal field that holds a moving solid's arms.
inline Field& arm_field(Group& group) {
  return group.declare({.name = "_arm", .type = FieldType::vector, .role = FieldRole::internal});
}

/// The internal field that holds a moving solid's normals along its own axes, if it has normals.
inline Field* own_normal_field(Group& group) {
  if (group.find(wall_normal_name) == nullptr) return nullptr;
  group.declare({.name = wall_spin_name, .type = FieldType::vector, .unit = "rad/s"});
  return &group.declare({.name = "_own_normal", .type = FieldType::vector, .role = FieldRole::internal});
}
/// Gives a solid that is to move its arms, and the normals that it has where its shapes are.
void write_own_axes(Group& group, std::span<const Vector> arms);

/// Filling has wrapped a point into the periodic ranges; this is the image that its shapes hold.
Vector unwrapped(const World& world, const Region& region, const Vector& point);
/// The same motion, with another point of the shapes as its pivot.
Pose about(const Vector& point, Pose pose);

/// How far apart two poses' rotations put the end of a unit arm, at most.
inline double turn_between(const Pose& first, const Pose& second) {
  return (to_eigen(first.rotation) - to_eigen(second.rotation)).norm() * std::sqrt(0.5);
}

/// Finds its centre, its arms and its volume from the places of its particles, and weighs a body.
void measure_solid(const Context& context, Solid& solid, std::vector<Vector> points);
/// Gives a body the mass, the centre and the inertia that finer particles have found for it.
void weigh_as(Solid& body, const Solid& finer);
/// Its arms, and the reactions on it if its load is wanted.
void declare_solid_fields(const Context& context, const Solid& solid);
/// Keeps kernels from taking a moving solid's velocity and acceleration for constants.
void unfix_rates(const Solid& solid);
/// No particle is farther than this from where it is in the other pose. Both poses are about the centre.
double distance_between(const World& world, const Solid& solid, const Pose& first, const Pose& second);
/// A solid that is no farther than this from its place counts as being there, so constants may be rounded.
inline double place_slack(const World& world, const Solid& solid) {
  return 0.01 * world.spacing.value_or(solid.longest_arm);
}
/// Gives a wall that has stood still so far its arms.
void loosen(const Context& context, Solid& solid);

[[noreturn]] void refuse_motion(const Group& group, const Location& where, const std::string& why);
void refuse_sliding(const Solid& wall, const Location& where);

}  // namespace sphagnum
