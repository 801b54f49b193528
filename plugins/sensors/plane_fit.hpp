#pragma once
#include <sphagnum/options.hpp>

namespace sphagnum {

/// Weights under which values at `offsets` sum to their least-squares plane's value at zero. Along a
/// direction in which the points cannot bear that, as across a thin sheet, the plane is level. Offsets are in
/// radii, and `weights` sum to 1.
std::vector<double> plane_weights(std::span<const Vector> offsets, std::vector<double> weights);

}  // namespace sphagnum
