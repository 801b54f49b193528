#pragma once
#include <map>
#include <optional>

#include "opencl_bindings.hpp"

namespace sphagnum {

/// One buffer that holds a device's small arrays, so that a kernel can take many of them as one argument. See
/// kernels/core/device/packing.cl.
class Slab {
 public:
  /// Places are multiples of `alignment`.
  Slab(cl::Buffer of_buffer, std::size_t bytes, std::size_t alignment)
      : buffer(std::move(of_buffer)), largest_(bytes / 8), alignment_(alignment), gaps_{{0, bytes}} {}

  /// The place for so many bytes, if they are few enough and there is room.
  std::optional<std::size_t> reserve(std::size_t bytes);
  void release(std::size_t place, std::size_t bytes);

  const cl::Buffer buffer;

 private:
  std::size_t aligned(std::size_t bytes) const { return (bytes + alignment_ - 1) / alignment_ * alignment_; }

  std::size_t largest_;
  std::size_t alignment_;
  /// From the start of each free range to its end.
  std::map<std::size_t, std::size_t> gaps_;
};

}  // namespace sphagnum
