#pragma once
#include "frame.hpp"

namespace sphagnum {

/// The boundary between the particles of `fluid` and empty space, on a grid of that `cell`: triangles, or
/// lines in 2-D. It ends where it meets the `solids`. Points count from the scene's origin.
Facets free_surface(const World& world, double cell, std::span<const Vector> fluid,
                    std::span<const Vector> solids);

}  // namespace sphagnum
