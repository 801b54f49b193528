#pragma once
#include <limits>

#include "rigid_kernels.hpp"
#include "shared_structs.hpp"
#include "solid.hpp"

namespace sphagnum {

/// A hinge, a slider or a spring, as the scene gives it.
struct Joint {
  /// As in joint_rows.cl.
  enum class Type { hinge, slider, spring };

  Type type;
  /// In snapshots.
  std::string name;
  Location where;
  const Group* body = nullptr;
  /// Null for the world.
  const Group* other = nullptr;
  /// In the body's shapes. Default: its centre of mass.
  std::optional<Vector> at;
  /// Of a spring, in the other end's shapes.
  Vector anchor{};
  /// A unit vector.
  Vector axis{};
  double stiffness = 0;
  double damping = 0;
  double preload = 0;
  /// Of a spring at rest. Default: as it is at the start.
  std::optional<double> length;
  bool can_go_slack = false;
  double least = -std::numeric_limits<double>::infinity();
  double greatest = std::numeric_limits<double>::infinity();

  bool joins_bodies() const { return other != nullptr && other->kind() == GroupKind::body; }
};

/// What a joint does to its body. The torque is about the joint.
struct JointReading {
  /// The angle, the travel or the length, and the torque or force that tends to increase it.
  double value;
  double drive;
  /// What its damper and its limits take.
  double power;
  Vector force;
  Vector torque;
};

/// All joints of a scene. They are stepped on the device.
class Joints {
 public:
  explicit Joints(const Context& context);

  /// Returns its index.
  std::size_t add(Joint joint);
  const std::vector<Joint>& all() const { return joints_; }
  void change(std::size_t index, double stiffness, double damping);
  /// Waits for the device.
  JointReading reading(std::size_t index) const;

  /// Once the solids have their frames. `starts` has the bodies' first poses, and gets the velocities that
  /// their joints give them.
  void prepare(std::span<const Solid> solids, std::span<Pose> starts);
  bool has_body(std::size_t frame) const { return std::ranges::count(members_, frame) > 0; }
  /// Whether a hinge or a slider joins those two bodies, which then do not touch.
  bool are_joined(std::size_t frame, std::size_t other) const;
  /// Shortens a step for their springs.
  double limit_step(double longest);
  /// `arguments` are those that all kernels take which step bodies.
  void queue_step(const RigidKernels& kernels, std::vector<Argument> arguments) const;

  void keep(const State& state);
  /// Refuses a hinge or a slider that is new to a resumed run, and whose ends are no longer together.
  void resume(const State& state) const;

 private:
  /// The solids at a joint's ends, and its row on the device.
  struct Ends {
    const Solid* body;
    const Solid* other;
    /// About the other's centre; the world's is the scene's origin.
    Pose other_start;
    std::size_t row = 0;
  };

  /// Sorts the joints into assemblies, in an order in which those that share a body are near each other.
  std::vector<std::size_t> assemble();
  void match_velocities(std::size_t index, std::span<Pose> starts, bool may_set) const;
  void write_constants();

  const Context& context_;
  SharedStruct joint_struct_;
  SharedStruct reading_struct_;
  std::vector<Joint> joints_;
  std::vector<Ends> ends_;
  /// The frames of the bodies, assembly after assembly.
  std::vector<std::uint32_t> members_;
  double longest_step_ = std::numeric_limits<double>::infinity();
  /// The last step that was allowed. Before the first, a short one.
  double usual_step_ = 1e-5;
  Array constants_;
  Array readings_;
  Array assemblies_;
  Array bands_;
  Array member_list_;
  Array rows_;
  Array factors_;
};

/// The joints of a scene. A stage that needs them is refused at `where` if another plugin moves its solids.
Joints& joints_of(const Context& context, const Location& where);

/// A bound on the acceleration that a unit force gives to a point of a body's shapes.
double mobility_at(const Solid& body, const Vector& point);

}  // namespace sphagnum
