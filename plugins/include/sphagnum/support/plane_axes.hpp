#pragma once
#include <sphagnum/world.hpp>

namespace sphagnum {

/// A plane's unit normal, and two unit vectors along it. The first of those is level, or else along the
/// scene's first axis that is not upright. In 2-D the second is zero.
std::array<Vector, 3> plane_axes(const World& world, const Vector& normal);

}  // namespace sphagnum
