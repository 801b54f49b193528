#pragma once
#include "state.hpp"

namespace sphagnum {

/// Gives each parameter of a kernel its offset among the packed arguments. Returns their struct and the
/// macros, as kernels/core/device/packing.cl needs them.
std::string lay_out_packed(Kernel::Compiled& kernel);

}  // namespace sphagnum
