#pragma once
#include "rigid_kernels.hpp"
#include "solid.hpp"

namespace sphagnum {

/// A solid whose particles are to be put in place.
struct Placement {
  const Solid* solid;
  /// About its centre, which counts from the origin. A body has none, since its state is on the device.
  std::optional<Pose> pose;
  /// If not, only its frame is set.
  bool moves_particles = true;
};

/// Gives the solids the indices of their frames, and returns those as they are where the shapes are. Placing
/// a solid overwrites its frames.
Array frames_at_rest(const Context& context, std::span<Solid> solids);

/// Queues them all, in as few launches as hold them. `bodies` are the states of any bodies among them, from
/// the time `ahead` before.
void queue_placements(const RigidKernels& kernels, std::vector<Placement> placements, const Array& frames,
                      const Array* bodies, double ahead);

}  // namespace sphagnum
