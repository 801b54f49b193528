#pragma once
#include <sphagnum/group.hpp>
#include <sphagnum/options.hpp>

namespace sphagnum {

/// Where a rigid group is, and how it moves, in the scene's coordinates. In 2-D, turns are about the z axis.
struct Pose {
  /// The point that it turns about: where that was in the group's shapes, and where it is now.
  Vector pivot{};
  Vector center{};
  /// Row by row, from the shapes to now.
  std::array<Vector, 3> rotation{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  /// Of `center`, and about it.
  Vector velocity{};
  Vector acceleration{};
  Vector angular_velocity{};
  Vector angular_acceleration{};

  /// Where a direction, or a point, of the group's shapes is now.
  Vector turned(const Vector& direction) const;
  Vector moved(const Vector& point) const;
  /// Where a point was in the group's shapes.
  Vector unmoved(const Vector& point) const;
  bool operator==(const Pose&) const = default;
};

/// A pose for each time.
using Motion = std::function<Pose(double time)>;

/// A body's own mass, and its tensor of inertia about its centre, along the axes of its shapes.
struct Inertia {
  double mass = 0;
  std::array<Vector, 3> tensor{};
};

/// What the particles do to a wall or a body. The torque is about `center`, its centre of mass.
struct Load {
  Vector force{};
  Vector torque{};
  Vector center{};
};

/// Moves walls and bodies, whatever the scheme: each evaluation finds them where they are at its time.
class Solids {
 public:
  virtual ~Solids() = default;

  /// Makes a wall or a group of points follow `motion`. The first call for a group must come from a stage's
  /// constructor. `where` is blamed if the group cannot.
  virtual void set_motion(Group& group, Motion motion, const Location& where) = 0;
  /// Whether it is a body, or has a motion.
  virtual bool moves(const Group& group) const = 0;
  /// At the present time. For a body this waits for the device.
  virtual Pose pose(const Group& group) const = 0;
  /// Of a body, once the groups are filled.
  virtual Inertia inertia(const Group& body) const = 0;

  /// Makes `load` known for a wall or body. It must come from a stage's constructor.
  virtual void watch_load(Group& solid) = 0;
  /// In the last evaluation. This waits for the device.
  virtual Load load(const Group& solid) const = 0;
};

}  // namespace sphagnum
