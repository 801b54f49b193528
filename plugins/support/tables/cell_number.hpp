#pragma once
#include <optional>
#include <string_view>

namespace sphagnum {

struct CellNumber {
  double value = 0;
  /// Its decimal mark, `.` or `,`, or zero if it has none.
  char mark = 0;
  /// Whether that mark could as well part thousands, as in `1,234`.
  bool is_ambiguous = false;
};

/// Reads a finite number with either decimal mark. Thousands may be parted where that leaves no doubt, as in
/// `1,234.5` or `1 234`.
std::optional<CellNumber> read_cell_number(std::string_view cell);

}  // namespace sphagnum
