#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// Gives terms Wendland's C2 kernel, whose support is 2h, with that formula for h.
inline void define_wendland(Context& context, const std::string& smoothing_length) {
  const std::string scale = context.world.dimensions == 2 ? "7 / (4 * pi * h^2)" : "21 / (16 * pi * h^3)";
  context.definitions["h"] = smoothing_length;
  context.definitions["kernel"] = scale + " * (1 - d * (0.5 / h))^4 * (1 + d * (2 / h))";
  context.definitions["kernel_slope"] = scale + " * -5 / h^2 * (1 - d * (0.5 / h))^3";
}

}  // namespace sphagnum
