#pragma once
#include <sphagnum/error.hpp>
#include <sphagnum/source.hpp>

namespace sphagnum {

/// Without spaces, tabs and no-break spaces at its ends.
std::string_view trim_cell(std::string_view text);

/// Splits `x (mm)` or `x [mm]` into a name and a unit. With no bracket at its end, the cell is all name.
std::pair<std::string_view, std::string_view> split_bracket(std::string_view cell);

/// Steps through the rows of a text, and splits each into cells.
class Records {
 public:
  /// A space for `separator` stands for any run of spaces and tabs.
  Records(Source file, char separator);

  /// Goes to the next row that is not empty. False at the end.
  bool next();

  /// Trimmed and without their quotes. Empty ones at the end are left off.
  const std::vector<std::string_view>& cells() const { return cells_; }
  bool is_comment() const { return row_.starts_with('#') || row_.starts_with('%'); }
  /// As it stands in the file.
  std::string_view text() const { return row_; }
  char separator() const { return separator_; }
  int line() const { return line_; }
  /// Of a cell of this row, or of the row's end if it has no such cell.
  Location where(std::size_t cell) const;

 private:
  void read_row();
  std::string_view read_cell();
  bool ends_cell(char letter) const;
  void skip_blanks();

  std::string_view name_;
  std::string_view rest_;
  char separator_;
  std::string_view row_;
  std::vector<std::string_view> cells_;
  int line_ = 0;
  int next_line_ = 1;
};

}  // namespace sphagnum
