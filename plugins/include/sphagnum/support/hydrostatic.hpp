#pragma once
#include <sphagnum/group.hpp>
#include <sphagnum/world.hpp>

namespace sphagnum {

/// For each particle of each fluid, the weight in Pa of the fluid between its height and the top of the
/// connected body of fluid that it belongs to. Gravity along a periodic direction drives a flow, and adds
/// nothing.
std::vector<std::vector<double>> hydrostatic_pressures(const World& world, const Groups& fluids);

}  // namespace sphagnum
