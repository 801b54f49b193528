#pragma once
#include <sphagnum/array.hpp>

/// Algorithms on device arrays of any scalar type. Indices are `uint32`. Results never depend on the number
/// of threads or on launch sizes.
namespace sphagnum {

/// 0, 1, ..., `size` - 1.
Array sequence(const Device& device, std::size_t size);

/// The rows `values[indices[k]]`, with no check and so no wait: for indices that are known to be in range.
Array gather(const Array& values, const Array& indices);

/// Sorts `keys` in place, stably, and returns the index that each came from. With `bits`, the keys must be
/// whole numbers from 0 to below 2^bits, which saves passes and a wait.
Array sort_by_key(Array& keys, int bits = 0);

/// The sum of the values before each one.
Array exclusive_scan(const Array& values);

enum class Reduction { sum, min, max };

/// One row that holds each component's sum, least or greatest value; the identity if there are no rows. A NaN
/// among the values gives a NaN.
Array reduce(const Array& values, Reduction reduction);

/// The indices of the flags that are not zero, in order.
Array compact(const Array& flags);

}  // namespace sphagnum
