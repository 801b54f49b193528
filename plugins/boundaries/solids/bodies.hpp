#pragma once
#include "contacts.hpp"
#include "shared_structs.hpp"
#include "skin.hpp"

namespace sphagnum {

/// The state of all free bodies, which lives and is stepped on the device.
class Bodies {
 public:
  /// What the host knows of a body: bounds for its particles.
  struct Bounds {
    double speed = 0;
    double acceleration = 0;
    /// How far it has sunk into another solid, in spacings.
    double depth = 0;
  };

  /// `solids` are the bodies and then the walls, in the order of their frames.
  Bodies(const Context& context, std::vector<const Solid*> solids);

  const Array& states() const { return states_; }
  /// Waits for the device.
  Pose pose(std::size_t body) const;
  /// `pose` is about its centre. Its accelerations stay as they are.
  void set_pose(std::size_t body, const Pose& pose);
  /// The share of the scheme's step that all bodies can follow.
  double step_share() const;
  /// Shortens a step so that contacts hold. `speed` is that of the fastest solid.
  double limit_step(double longest, double speed);
  /// Queues a step, with the loads of the last evaluation, which was at its end or at its start.
  void advance(const RigidKernels& kernels, const Array& frames, double step, bool loads_are_from_end,
               const Array& results, std::size_t first_result);

  void keep(const State& state);

  /// One for each body.
  std::vector<Bounds> bounds;

 private:
  /// Puts what follows from `skins_` into the states.
  void write_skins();
  /// Replaces the queued rows of loads by one for each body, with the sum over all ranks. It waits.
  void share_loads();

  const Context& context_;
  std::vector<const Solid*> solids_;
  std::vector<Skin> skins_;
  SharedStruct body_struct_;
  /// One `Body` for each.
  Array states_;
  std::optional<Contacts> contacts_;
  Array loads_;
  /// Where each body's rows of loads begin, and the host's copy.
  Array load_starts_;
  std::vector<std::uint32_t> known_starts_;
};

}  // namespace sphagnum
