#pragma once
#include "state.hpp"

namespace sphagnum {

/// Returns the form of the kernel that now has them. Throws unless each parameter is given once, with a value
/// that fits it.
const cl::Kernel& bind_arguments(const Device& device, Kernel::Compiled& compiled,
                                 std::span<const Argument> arguments);

}  // namespace sphagnum
