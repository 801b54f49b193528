#pragma once
#include <sphagnum/group.hpp>
#include <sphagnum/world.hpp>

namespace sphagnum {

/// For each particle of each fluid, the weight in Pa of the fluid between its height and the top of the
/// connected body of fluid that it belongs to. Gravity along a periodic direction drives a flow, and adds
/// nothing.
std::vector<std::vector<double>> hydrostatic_pressures(const World& world, const Groups& fluids);

/// The same for fluids that are too unlike to share a layer, such as water and air. `phases` go from the
/// densest to the lightest. A bubble has the pressure of the liquid around it, and a liquid that of the gas
/// above it.
std::map<const Group*, std::vector<double>> hydrostatic_pressures(const World& world,
                                                                  std::span<const Groups> phases);

}  // namespace sphagnum
