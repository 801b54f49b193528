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

/// Something that the host's code steps together with a wall or a body, and that pulls at it: a mooring line.
class Attachment {
 public:
  virtual ~Attachment() = default;

  /// Moves on to `time`, at which the solid has this pose about its centre of mass, and returns its pull on
  /// the solid. The time may be that of the call before.
  virtual Load follow(double time, const Pose& pose) = 0;
  /// Bounds on how its pull grows as a body moves, and the point of the body's shapes at which it does.
  struct Spring {
    Vector point{};
    /// In N/m and N s/m.
    double stiffness = 0;
    double damping = 0;
  };
  /// The step is kept short enough for them.
  virtual std::vector<Spring> springs() const = 0;
  /// As Stage::keep. It is not restored from a state that was saved without it.
  virtual void keep(const State& state) = 0;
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

  /// Whether a group of the kind `body` holds many bodies. Its `pose` is then that of its shapes at rest, and
  /// its `inertia` has only their total mass.
  virtual bool holds_many(const Group& /*group*/) const { return false; }
  /// Throws if it does, for what needs a single wall or body.
  void refuse_many(const Group& group, const Location& where) const;
  /// Of each body in a group. A pose moves the group's shapes, and its pivot is that body's centre of mass.
  /// The inertia is along the axes of the group's shapes.
  virtual std::vector<Pose> poses(const Group& bodies) const { return {pose(bodies)}; }
  virtual std::vector<Inertia> inertias(const Group& bodies) const { return {inertia(bodies)}; }

  /// Has `attachment` follow a wall or a single body in each step. It must come from a stage's constructor.
  /// `name` is the attachment's in snapshots. Unless overridden, it throws.
  virtual void attach(Group& solid, const std::string& name, Attachment& attachment);

  /// Makes `load` known for a wall or body. It must come from a stage's constructor.
  virtual void watch_load(Group& solid) = 0;
  /// In the last evaluation. This waits for the device.
  virtual Load load(const Group& solid) const = 0;
};

}  // namespace sphagnum
