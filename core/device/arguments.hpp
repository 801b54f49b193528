#pragma once
#include "state.hpp"

namespace sphagnum {

/// Throws unless each parameter is given once, with a value that fits it.
void bind_arguments(const Device& device, Kernel::Compiled& compiled, std::span<const Argument> arguments);

}  // namespace sphagnum
