#pragma once
#include "frame.hpp"
#include "territory.hpp"

namespace sphagnum {

/// The boundary between the particles of `fluid` and empty space, on a grid of that `cell`: triangles, or
/// lines in 2-D. It ends where it meets the `solids`. Points count from the scene's origin. It has
/// only the cells whose first corner is in the territory.
Facets free_surface(const World& world, double cell, std::span<const Vector> fluid,
                    std::span<const Vector> solids, const Territory& territory);

/// How far from the fluid's particles the first corner of a cell with facets can be.
double extent_of_surface(const World& world, double cell);
/// How far from that corner a particle can bear on those facets.
double influence_on_surface(const World& world, double cell);

}  // namespace sphagnum
