#pragma once
// Why a driver has rejected a kernel. Limits are only used to explain that, and never to refuse beforehand:
// PoCL, for one, runs kernels with far more arguments than it promises.
#include "state.hpp"

namespace sphagnum {

/// Whether a failed build is PoCL's race with another process that stores the same program in its cache.
bool is_cache_race(std::string_view platform, cl_int status, std::string_view log);

/// Throws for a program that did not build. `log` is the compiler's.
[[noreturn]] void throw_build_failure(const Device::State& device, const std::string& kernel, cl_int status,
                                      const std::string& log);

/// Throws for a launch that failed, and names the limit of the device that it passes, if any.
[[noreturn]] void throw_launch_failure(const Device::State& device, const Kernel::Compiled& kernel,
                                       std::size_t group_size, cl_int status);

}  // namespace sphagnum
