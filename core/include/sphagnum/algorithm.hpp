#pragma once
#include <sphagnum/array.hpp>

/// Algorithms on device arrays of any scalar type. Indices are `uint32`. Results never depend on the number
/// of threads or on launch sizes. A call only queues work, unless it says that it waits.
namespace sphagnum {

/// 0, 1, ..., `size` - 1.
Array sequence(const Device& device, std::size_t size);

/// The rows `values[indices[k]]`. Waits, and throws if an index is out of range.
Array take(const Array& values, const Array& indices);

/// The same with no check and so no wait: for indices that are known to be in range.
Array gather(const Array& values, const Array& indices);

/// Sets `target[indices[k]]` to the row `values[k]`; where an index repeats, its last row wins. Waits, and
/// throws before it changes anything if an index is out of range.
void scatter(const Array& values, const Array& indices, Array& target);

/// Sorts `keys` in place, stably, and returns the index that each came from. -0 equals 0, and NaNs come last.
/// With `bits`, the keys must be whole numbers from 0 to below 2^bits, which saves passes.
Array sort_by_key(Array& keys, int bits = 0);

/// For each component, the sum of the values before each one, or up to and with it. As in `reduce`, sums have
/// the type of the values, and whole numbers wrap around.
Array exclusive_scan(const Array& values);
Array inclusive_scan(const Array& values);

enum class Reduction { sum, min, max };

/// One row that holds each component's sum, least or greatest value; the identity if there are no rows. A NaN
/// among the values gives a NaN.
Array reduce(const Array& values, Reduction reduction);

/// One row that holds the index of each component's first least or greatest value, or of its first NaN.
/// Throws if there are no rows.
Array argmin(const Array& values);
Array argmax(const Array& values);

/// The indices of the flags that are not zero, in order. Waits.
Array compact(const Array& flags);

/// One row for each of `cell_count` cells: the sum of the rows `values[k]` whose `cells[k]` is that cell,
/// each times `weights[k]` if given. Weights have the type of the values. Waits, and throws if a cell is out
/// of range.
Array sum_by_cell(const Array& cells, std::size_t cell_count, const Array& values);
Array sum_by_cell(const Array& cells, std::size_t cell_count, const Array& values, const Array& weights);

}  // namespace sphagnum
