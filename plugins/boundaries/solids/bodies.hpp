#pragma once
#include "contacts.hpp"
#include "rigid_kernels.hpp"
#include "skin.hpp"

namespace sphagnum {

/// The state of all free bodies, which lives and is stepped on the device.
class Bodies {
 public:
  /// What the host knows of a group of bodies: bounds for its particles.
  struct Bounds {
    double speed = 0;
    double acceleration = 0;
    /// How far it has sunk into another solid, in spacings.
    double depth = 0;
  };

  /// `solids` are those of all groups, in the order of their frames.
  Bodies(const Context& context, std::span<const Solid> solids, Joints& joints);

  const Array& states() const { return states_; }
  /// Of a group's bodies, as in Solids::poses. It waits for the device, unless they have not moved since the
  /// last call.
  const std::vector<Pose>& poses(const Solid& solid) const;
  /// Of a single body. `pose` is about its centre. Its accelerations stay as they are.
  void set_pose(const Solid& solid, const Pose& pose);
  /// What attachments do to a single body, from now on.
  void set_pull(const Solid& solid, const Load& pull);
  /// In a refined scene, the load of the levels on a single body, for its next step.
  void give_load(const Solid& solid, const Load& load);
  /// The share of the scheme's step that all bodies can follow.
  double step_share() const { return step_share_; }
  /// Shortens a step so that contacts and joints hold. `speed` is that of the fastest solid.
  double limit_step(double longest, double speed);
  /// Queues a step, with the loads of the last evaluation, which was at its end or at its start.
  void advance(const RigidKernels& kernels, const Array& frames, double step, bool loads_are_from_end,
               const Array& results, std::size_t first_result);
  /// Takes the bounds that this step has given.
  void end_step(std::vector<Bounds> new_bounds);

  void keep(const State& state);

  /// One for each group.
  const std::vector<Bounds>& bounds() const { return bounds_; }

 private:
  std::vector<Pose> starting_poses() const;
  void write_states(std::span<const Pose> starts);
  /// Puts what follows from `skins_` into the states.
  void write_skins();
  void pair_again();
  /// Queues the rows of loads, and notes which are each body's.
  void queue_all_loads(const RigidKernels& kernels, const Array& frames);
  /// Replaces the queued rows of loads by one for each body, with the sum over all ranks. It waits.
  void share_loads();

  const Context& context_;
  Joints& joints_;
  /// The groups of bodies, and all their bodies in the order of their frames.
  std::vector<const Solid*> solids_;
  std::vector<Member> members_;
  std::vector<Bounds> bounds_;
  std::map<const Solid*, Skin> skins_;
  double step_share_ = 1;
  double last_step_ = 0;
  SharedStruct body_struct_;
  /// One `Body` for each.
  Array states_;
  mutable std::map<const Solid*, std::vector<Pose>> known_poses_;
  Array roles_;
  Array pulls_;
  std::optional<Contacts> contacts_;
  Array loads_;
  /// A row for each body, if they come from levels.
  std::vector<double> given_loads_;
  /// Where each body's rows of loads begin and end, and the host's copy.
  Array load_ranges_;
  std::vector<std::uint32_t> known_ranges_;
};

}  // namespace sphagnum
