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
};

/// A pose for each time.
using Motion = std::function<Pose(double time)>;

/// A body's own mass, and its tensor of inertia about its centre, along the axes of its shapes.
struct Inertia {
  double mass = 0;
  std::array<Vector, 3> tensor{};
};

/// What the particles do to a wall or a body. The torque is about the group's centre of mass.
struct Load {
  Vector force{};
  Vector torque{};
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

  // The rest is for the core.

  /// Reads a group's keys, before any stage is made.
  virtual void describe(Group& group, const Options& keys) = 0;
  /// All stages are made, and the groups are still empty.
  virtual void prepare() = 0;
  /// The groups are filled.
  virtual void start() = 0;
  /// Puts the particles where they are at that time.
  virtual void place(double time) = 0;
  /// The last evaluation of a step is queued: queues the bodies' step, and has it write `bound_count` floats
  /// into `results` from `first` on. They come back through `take_bounds`, with the step's one read.
  virtual void end_step(double step, const Array& results, std::size_t first) = 0;
  virtual std::size_t bound_count() const = 0;
  virtual void take_bounds(std::span<const double> bounds) = 0;
  /// The longest next step in which no solid can pass a particle or another solid unnoticed.
  virtual double time_step() const = 0;
};

/// Has evaluations keep, for each particle of `group`, the part of its acceleration that comes from its
/// neighbours in `solid`. Returns the field for that.
Field& reaction_field(Group& group, const Group& solid);

}  // namespace sphagnum
