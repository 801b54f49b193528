#pragma once
// Tables of numbers, as programs, spreadsheets and people save them.
#include <functional>
#include <optional>
#include <sphagnum/formula.hpp>
#include <sphagnum/source.hpp>

namespace sphagnum {

struct TableColumn {
  /// As it is spelt in the header, without quotes or unit. It may be empty.
  std::string name;
  /// From a header such as `x (mm)`, or from a row of units. `values` are not converted.
  Text unit;
  Location where;
  /// One for each row.
  std::vector<double> values;
  /// Whether no cell holds a number, as in a column of labels.
  bool is_text = false;
  /// About the first cell that holds no finite number. Whoever needs the column throws it.
  std::optional<InputError> flaw;
};

struct TableFile {
  std::vector<TableColumn> columns;
  /// For each row, its line in the file.
  std::vector<int> lines;
  bool has_header = false;
  /// The lines above the table that were passed over, other than empty ones and comments.
  int title_lines = 0;
  char separator = ' ';
  /// Its titles and comments, without their marks.
  std::vector<Text> remarks;
  /// Those that a remark gives for the whole table, as in `units: mm`.
  std::vector<Text> units;
};

struct TableLayout {
  /// Recognises the header by its names, in lower case. That also tells which separator the file uses.
  std::function<bool(const std::vector<std::string>&)> is_header;
  /// Completes "no line is a header that names ...". If empty, a table may lack a header: then it starts at
  /// the first line of two cells or more that begins with a number.
  std::string header_needs;
  /// If not zero, the table has no header and starts at this line.
  int first_line = 0;
  /// If a header is needed and none is found, a row that this accepts is taken for it, so that the caller can
  /// tell what is wrong with its names.
  std::function<bool(const std::vector<std::string>&)> resembles_header;
};

/// Cells may be parted by commas, semicolons, tabs, bars or spaces, and may be quoted. Numbers have a decimal
/// point or a decimal comma. A title above the table, empty rows, and lines that start with `#` or `%` are
/// passed over, and so are the names that R gives to rows. A row of another width than the table is an error.
TableFile read_table_file(Source file, const TableLayout& layout);

bool is_utf8(std::string_view text);

/// If a message quotes text that is not UTF-8, this says so, and puts `?` for the bytes that cannot be shown.
std::string noting_encoding(std::string message);

/// Of the letters A to Z, whatever the locale.
std::string lower_case(std::string_view text);

}  // namespace sphagnum
