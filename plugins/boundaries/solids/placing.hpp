#pragma once
#include "rigid_kernels.hpp"
#include "solid.hpp"

namespace sphagnum {

/// A solid whose particles are to be put in place.
struct Placement {
  const Solid* solid;
  /// Of its frame.
  std::size_t index;
  /// About its centre, which counts from the origin. A body has none, since its state is on the device.
  std::optional<Pose> pose;
};

/// Queues them all, in as few launches as hold them. `bodies` are the states of any bodies among them, from
/// the time `ahead` before.
void queue_placements(const RigidKernels& kernels, std::span<const Placement> placements, const Array& frames,
                      const Array* bodies, double ahead);

}  // namespace sphagnum
