#pragma once
#include <sphagnum/kernel.hpp>
#include <sphagnum/world.hpp>

namespace sphagnum {

inline Defines kernel_defines(const World& world) {
  return {{"real", name_of(world.real)},
          {"real4", name_of(world.real) + "4"},
          {"DIMENSIONS", std::to_string(world.dimensions)}};
}

/// As a kernel's argument.
inline std::vector<double> listed(const Vector& vector) { return {vector.begin(), vector.end()}; }

}  // namespace sphagnum
