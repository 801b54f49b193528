#include "table_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cell_number.hpp"
#include "records.hpp"

namespace sphagnum {
namespace {

/// Commas come late, since in `1,5;2,5` and `1,5 2,5` they are decimal marks.
constexpr std::string_view separators = ";\t| ,";
constexpr int longest_title = 1000;

bool is_number(std::string_view cell) { return read_cell_number(cell).has_value(); }

/// Whether a row such as `1, 2` was split at the spaces around its commas.
bool is_split_wrongly(const Records& row) {
  const auto touches_comma = [](std::string_view cell) {
    return cell.starts_with(',') || cell.ends_with(',');
  };
  return row.separator() == ' ' && std::ranges::any_of(row.cells(), touches_comma);
}

/// The columns that a row would make as a header.
std::vector<TableColumn> header_columns(const Records& row) {
  std::vector<TableColumn> columns;
  for (std::size_t k = 0; k < row.cells().size(); ++k) {
    std::string_view name = row.cells()[k];
    // NumPy and CloudCompare write their header as a comment.
    if (k == 0) name = trim_cell(name.substr(std::min(name.find_first_not_of("#/"), name.size())));
    std::string_view unit;
    const std::size_t open = name.find_last_of("([");
    if (open != std::string_view::npos && (name.ends_with(')') || name.ends_with(']'))) {
      unit = trim_cell(name.substr(open + 1, name.size() - open - 2));
      name = trim_cell(name.substr(0, open));
    }
    if (name.empty() && row.separator() == ' ') {
      if (!columns.empty()) columns.back().unit = unit;
    } else {
      columns.push_back({std::string(name), std::string(unit), row.where(k)});
    }
  }
  return columns;
}

bool is_header_row(const Records& row, const TableLayout& layout) {
  std::vector<std::string> names;
  for (const TableColumn& column : header_columns(row)) names.push_back(lower_case(column.name));
  if (layout.first_line > 0 || !layout.is_header(names)) return false;
  // A title or comment may mention the names too, but only the header has numbers below it.
  Records below = row;
  while (below.next() && below.is_comment()) {
  }
  if (row.is_comment() || row.separator() == ' ')
    return below.cells().size() == names.size() && std::ranges::any_of(below.cells(), is_number);
  return true;
}

bool starts_bare_table(const Records& row, const TableLayout& layout) {
  if (!layout.header_needs.empty() || row.cells().size() < 2 || row.line() < layout.first_line) return false;
  if (layout.first_line > 0) return is_number(row.cells()[1]);
  // A first row with one bad cell must not pass for a title.
  return is_number(row.cells()[0]) ||
         (!row.is_comment() && std::ranges::count_if(row.cells(), is_number) + 1 == std::ssize(row.cells()) &&
          row.cells().size() > 2);
}

/// The row at which the table starts: the first that does under any separator.
Records find_table(Source file, const TableLayout& layout, TableFile& table) {
  std::optional<Records> first;
  for (const char separator : separators) {
    int titles = 0;
    for (Records row(file, separator); row.next() && row.line() < (first ? first->line() : longest_title);) {
      const bool is_header = is_header_row(row, layout);
      if ((is_header || starts_bare_table(row, layout)) && !is_split_wrongly(row)) {
        first = row;
        table = {.has_header = is_header, .title_lines = titles};
      } else if (!row.is_comment()) {
        ++titles;
      }
    }
  }
  if (first) return *first;
  throw InputError({std::string(file.name), 1, 1},
                   layout.header_needs.empty()
                       ? "no line of this file is a row of numbers"
                       : fmt::format("no line of this file is a header that names {}", layout.header_needs));
}

/// Makes sure that no number of a table is read a thousand times too small.
class DecimalMarks {
 public:
  void note(const CellNumber& number, const Records& row, std::size_t cell) {
    if (number.mark == 0) return;
    auto found = uses_.find(number.mark);
    if (found == uses_.end())
      found = uses_.emplace(number.mark, Use{row.cells()[cell], row.where(cell)}).first;
    found->second.is_certain = found->second.is_certain || !number.is_ambiguous;
  }

  void check(char separator) const {
    if (!uses_.contains(',')) return;
    const Use& comma = uses_.at(',');
    if (uses_.contains('.')) {
      const Use& point = uses_.at('.');
      throw InputError(comma.where,
                       fmt::format("'{}' has a comma, but '{}' in line {} has a point; use one decimal "
                                   "mark throughout, and do not part thousands",
                                   comma.cell, point.cell, point.where.line));
    }
    // Spreadsheets part cells by semicolons just where the comma is the decimal mark.
    if (comma.is_certain || separator == ';') return;
    throw InputError(comma.where,
                     fmt::format("the comma in '{}' may be a decimal mark or part thousands; save "
                                 "the numbers with a decimal point",
                                 comma.cell));
  }

 private:
  struct Use {
    std::string_view cell;
    Location where;
    bool is_certain = false;
  };
  std::map<char, Use> uses_;
};

void add_table_row(const Records& row, TableFile& table, DecimalMarks& marks) {
  const std::size_t width = table.columns.size();
  if (row.cells().size() > width) {
    throw InputError(
        row.where(width),
        fmt::format("this row has {} cells, but the table has {} columns; {}", row.cells().size(), width,
                    row.separator() == ','
                        ? "name every column, and put numbers that have a decimal comma in quotes"
                        : "give every row the same columns"));
  }
  table.lines.push_back(row.line());
  for (std::size_t k = 0; k < width; ++k) {
    TableColumn& column = table.columns[k];
    const std::string_view cell = k < row.cells().size() ? row.cells()[k] : "";
    const std::optional<CellNumber> number = read_cell_number(cell);
    column.values.push_back(number ? number->value : 0);
    column.is_text = !number && (column.is_text || table.lines.size() == 1);
    if (number) marks.note(*number, row, k);
    if (number || column.flaw) continue;
    const std::string place =
        column.name.empty() ? fmt::format("column {}", k + 1) : fmt::format("the column '{}'", column.name);
    column.flaw.emplace(
        row.where(k),
        fmt::format("{} needs a finite number here, but has {}; mend the cell, or remove the row", place,
                    cell.empty() ? "nothing" : fmt::format("'{:.40}'", cell)));
  }
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return result;
}

TableFile read_table_file(Source file, const TableLayout& layout) {
  if (file.text.find('\0') != std::string_view::npos)
    throw InputError({std::string(file.name), 1, 1},
                     "this is not UTF-8 text; save the table as CSV in UTF-8");
  TableFile table;
  Records row = find_table(file, layout, table);
  DecimalMarks marks;
  if (table.has_header) {
    table.columns = header_columns(row);
  } else {
    for (std::size_t k = 0; k < row.cells().size(); ++k) table.columns.push_back({.where = row.where(k)});
    add_table_row(row, table, marks);
  }
  while (row.next()) {
    // A spreadsheet's `#N/A` starts no comment.
    if (!row.is_comment() || row.cells()[0] == "#N/A" || row.cells()[0].ends_with('!'))
      add_table_row(row, table, marks);
  }
  marks.check(row.separator());
  return table;
}

}  // namespace sphagnum
