#pragma once
// What the terms of deformable solids need to know of the scene's shapes. Each runs once the groups are
// filled.
#include <sphagnum/stage.hpp>

namespace sphagnum {

/// The positions of a group's particles, in the scene's coordinates.
std::vector<Vector> places_of(const World& world, const Group& group);

/// Finds the plates that are thinner than a fluid's support, and warns of parts with too few particles
/// across. It refuses a free particle inside a wall or a body. It returns the greatest ratio of the mass of
/// the fluid that moves with a face to that of the solid behind it.
double survey_elastic(const Context& context, Group& group);

/// Gives each particle the weight of the soil and of the fluid above it.
void weigh_soil(const Context& context, Group& soil);

}  // namespace sphagnum
