#pragma once
#include <sphagnum/array.hpp>
#include <sphagnum/source.hpp>

/// Counter-based random numbers. The k-th number depends on the stream and on k alone, so there is no state
/// to save, and every device gives the same bits.
namespace sphagnum {

/// Any two streams that differ are independent. Take a new `index` for each use, such as the step's number.
struct RandomStream {
  std::uint64_t seed = 0;
  std::uint64_t index = 0;
};

/// Uniform values: reals from 0 to below 1, whole numbers over their type's range.
Array random_uniform(const Device& device, RandomStream stream, Scalar scalar, std::size_t size,
                     int components = 1);

/// Draws `count` indices with replacement, each with a chance in proportion to its weight. Waits, and throws
/// unless the weights are finite, not negative and not all zero.
Array sample_by_weight(const Array& weights, RandomStream stream, std::size_t count);

/// The generator, for a kernel's sources: `uint4 philox(uint4 counter, uint2 key)`.
Source philox_source();

}  // namespace sphagnum
