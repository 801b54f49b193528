#pragma once
#include <algorithm>
#include <bit>
#include <sphagnum/kernel.hpp>

namespace sphagnum {

/// A kernel that is compiled for one size of work-group.
struct SizedKernel {
  Kernel kernel;
  std::size_t group_size;
};

/// Compiles `make(size)` for the greatest power of two, up to `wanted`, that the device allows that kernel.
template <class Make>
SizedKernel fit_work_group(const Device& device, std::size_t wanted, const Make& make) {
  for (std::size_t size = std::bit_floor(std::min(wanted, device.info().largest_work_group));; size /= 2) {
    Kernel kernel = make(size);
    if (size == 1 || kernel.runs_in_groups_of(size)) return {std::move(kernel), size};
  }
}

}  // namespace sphagnum
