#pragma once
#include <sphagnum/array.hpp>

namespace sphagnum {

/// Two arrays of one type, whose rows are whole words of 4 bytes. Without `from`, the rows become zeros.
struct RowMove {
  const Array* from;
  Array* to;
};

/// Sets the rows of each `to` from `first` to its end: row `first + k` to the row `indices[k]` of its `from`.
/// All `to` have one size. One launch serves many arrays.
void move_rows(std::span<const RowMove> moves, const Array* indices, std::size_t first);

}  // namespace sphagnum
