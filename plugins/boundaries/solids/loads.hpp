#pragma once
#include "contacts.hpp"
#include "rigid_kernels.hpp"

namespace sphagnum {

/// A field of forces that act on a solid, or of values in proportion to them.
struct LoadSource {
  const Group* group;
  const Field* forces;
  double scale;
  /// Of the solid's frame, about whose centre the torques are taken.
  std::size_t index;
};

/// What the particles of other groups do to it, and the water in its cracks, if the scheme has that.
std::vector<LoadSource> reactions_on(const Context& context, const Solid& solid);
/// What the elastic solids that a body carries do to it.
std::vector<LoadSource> clamps_on(const Context& context, const Solid& body);
/// What terms add to a body's accelerations, if any do.
std::optional<LoadSource> pushes_on(const Solid& body);

/// The rows that queue_loads writes for these sources.
std::size_t load_rows(const std::vector<LoadSource>& sources);

/// Queues partial sums of the forces and their torques into rows of eight, source after source. The `search`
/// for contacts shares the first launch.
void queue_loads(const RigidKernels& kernels, const std::vector<LoadSource>& sources, const Array& frames,
                 const Array& rows, Contacts::Search search);

/// Adds the force and the torque of the sources on all ranks to a load. It waits.
void add_loads(const RigidKernels& kernels, const Context& context, const std::vector<LoadSource>& sources,
               const Array& frames, Load& load);

/// For a group of many bodies: queues a row for each particle, at `first_row` plus its id.
void queue_loads_of_many(const RigidKernels& kernels, const Solid& solid, const Array& frames,
                         const Array& rows, std::size_t first_row);

}  // namespace sphagnum
