#pragma once
#include "rigid_kernels.hpp"
#include "solid.hpp"

namespace sphagnum {

/// A field of forces that act on a solid, or of values in proportion to them.
struct LoadSource {
  const Group* group;
  const Field* forces;
  double scale;
};

/// What the particles of other groups do to it, and the water in its cracks, if the scheme has that.
std::vector<LoadSource> reactions_on(const Context& context, const Solid& solid);

/// The rows that queue_loads writes for these sources.
std::size_t load_rows(const std::vector<LoadSource>& sources);

/// Queues partial sums of the forces, and of their torques about the frame at `index`, into rows of eight
/// from `first_row` on.
void queue_loads(const RigidKernels& kernels, const std::vector<LoadSource>& sources, const Array& frames,
                 std::size_t index, const Array& rows, std::size_t first_row);

}  // namespace sphagnum
