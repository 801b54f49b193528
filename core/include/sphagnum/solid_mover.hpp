#pragma once
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/true_shape.hpp>
#include <sphagnum/stage.hpp>

namespace sphagnum {

/// What the core asks of the plugin that moves walls and bodies, in the order of the calls.
class SolidMover : public Solids {
 public:
  /// Reads a group's keys, before any stage is made.
  virtual void describe(Group& group, const Options& keys) = 0;
  /// Replaces a group's shapes by the copies or parts that its keys ask for.
  virtual void arrange(Group& group, Region& region) = 0;
  /// What fills one body of a group that holds many.
  struct Filled {
    Shape::Particles particles;
    TrueShape shape;
  };
  /// For such a group, in place of `adopt`: all its particles. `fill` fills one body's shapes.
  virtual Shape::Particles fill_many(Group& group, const std::function<Filled(const Region&)>& fill) = 0;
  /// Takes the particles that a group's shapes gave, and moves them to where the group is at the start.
  virtual void adopt(Group& group, std::vector<Vector>& positions) = 0;
  /// Declares its fields, once the stages have declared theirs.
  virtual void declare() = 0;
  /// The groups have their particles and initial values.
  virtual void prepare() = 0;

  /// The share of the scheme's step that light bodies can follow.
  virtual double step_share() const = 0;
  /// Shortens the scheme's next step to that share, and further if a solid could pass a particle or another
  /// solid unnoticed.
  virtual double limit_step(double longest) = 0;
  /// Puts the particles where they are at that time.
  virtual void place(double time) = 0;
  /// Queues the bodies' step, after the last evaluation of the scheme's. It writes the bits of `bound_count`
  /// floats to `results` from `first` on, which return through `take_bounds` with the step's one read.
  virtual void end_step(double step, const Array& results, std::size_t first) = 0;
  virtual std::size_t bound_count() const = 0;
  virtual void take_bounds(std::span<const double> bounds) = 0;

  /// A host puts a wall or a body there now, as Simulation::set_motion says. The evaluations must then be
  /// fused again if it did not move before.
  virtual void steer(Group& solid, const Pose& pose) = 0;
  /// Its `pose`, with its centre of mass as the pivot.
  virtual Pose centered_pose(const Group& solid) const = 0;
  /// Whether evaluations gather its load, and whether the last one has. A host may call `watch_load` at any
  /// time, if it then has them fused again.
  virtual bool watches(const Group& solid) const = 0;
  virtual bool has_load(const Group& solid) const = 0;

  /// Between steps, and before the groups.
  virtual void keep(const State& state) = 0;
  /// Once the groups and the stages have been restored too. It refuses a motion that would make a solid jump.
  virtual void resume(const State& state) = 0;
};

/// If a group has a vector field of this name, evaluations put in it the force of each particle on that
/// solid: its mass times the acceleration that it would lack without its neighbours there, turned about.
inline std::string reaction_field_name(const Group& solid) { return "_reaction_" + solid.name(); }

/// A scratch field of bodies. What passes add to a body's `acceleration` goes there, and acts on the
/// particle's share of the body's own mass.
inline constexpr const char* applied_acceleration_name = "_applied_acceleration";

/// The field in which passes gather what accelerates a group's particles, if it has one.
inline Field* force_field(const Group& group) {
  return group.find(group.kind() == GroupKind::deformable ? applied_acceleration_name : "acceleration");
}

/// Whether a group's particles hand a solid the reaction to what it does to them. An elastic solid takes
/// that of a soil, and both take that of a fluid.
inline bool reacts_on(const Group& group, const Group& solid) {
  if (group.kind() != GroupKind::deformable) return true;
  return solid.kind() != GroupKind::deformable || (is_soil(group) && is_elastic(solid));
}

}  // namespace sphagnum
