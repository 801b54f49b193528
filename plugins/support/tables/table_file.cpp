#include <sphagnum/support/table_file.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <locale>
#include <map>

#include <sphagnum/support/table_records.hpp>
#include <sphagnum/support/table_units.hpp>
#include "cell_number.hpp"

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

/// Without the marks that start a comment.
std::string_view unmarked(std::string_view text) {
  return trim_cell(text.substr(std::min(text.find_first_not_of("#%/"), text.size())));
}

/// R's `write.table` starts each row with its name in quotes, and leaves that column out of the header.
bool starts_with_row_name(const Records& row, std::size_t columns) {
  const std::vector<std::string_view>& cells = row.cells();
  const auto is_quoted = [&](std::string_view cell) {
    return cell.data() > row.text().data() && *(cell.data() - 1) == '"';
  };
  return cells.size() == columns + 1 && is_quoted(cells[0]) &&
         std::any_of(cells.begin() + 1, cells.end(),
                     [&](std::string_view cell) { return !is_quoted(cell); }) &&
         (!is_number(cells[0]) || cells[0].find_first_not_of("0123456789") == std::string_view::npos);
}

/// The columns that a row would make as a header.
std::vector<TableColumn> header_columns(const Records& row) {
  std::vector<TableColumn> columns;
  for (std::size_t k = 0; k < row.cells().size(); ++k) {
    // NumPy, MATLAB and CloudCompare write their header as a comment.
    const auto [name, unit] = split_bracket(k == 0 ? unmarked(row.cells()[k]) : row.cells()[k]);
    if (name.empty() && row.separator() == ' ') {
      if (!columns.empty()) columns.back().unit = {std::string(unit), row.where(k)};
    } else {
      columns.push_back({std::string(name), {std::string(unit), row.where(k)}, row.where(k)});
    }
  }
  return columns;
}

std::vector<std::string> header_names(const Records& row) {
  std::vector<std::string> names;
  for (const TableColumn& column : header_columns(row)) names.push_back(lower_case(column.name));
  return names;
}

bool is_header_row(const Records& row, const TableLayout& layout) {
  const std::vector<std::string> names = header_names(row);
  if (layout.first_line > 0 || !layout.is_header(names)) return false;
  if (!row.is_comment() && row.separator() != ' ') return true;
  // A title or comment may mention the names too, but only the header has numbers below it.
  TableFile table{.columns = header_columns(row)};
  for (TableColumn& column : table.columns) column.unit = {};
  Records below = row;
  for (int unit_rows = 0;
       below.next() && (below.is_comment() || (unit_rows++ == 0 && take_row_of_units(below, table)));) {
  }
  return (below.cells().size() == names.size() || starts_with_row_name(below, names.size())) &&
         std::ranges::any_of(below.cells(), is_number);
}

bool starts_bare_table(const Records& row, const TableLayout& layout) {
  if (!layout.header_needs.empty() || row.cells().size() < 2 || row.line() < layout.first_line) return false;
  if (layout.first_line > 0) return is_number(row.cells()[1]);
  // A first row with one bad cell must not pass for a title.
  return is_number(row.cells()[0]) ||
         (!row.is_comment() && std::ranges::count_if(row.cells(), is_number) + 1 == std::ssize(row.cells()) &&
          row.cells().size() > 2);
}

/// A header with a wrong name, or with wrong rows below it. Reading on from there names the true fault.
std::optional<Records> find_faulty_header(Source file, const TableLayout& layout) {
  if (layout.header_needs.empty()) return {};
  for (const char separator : separators) {
    for (Records row(file, separator); row.next() && row.line() < longest_title;) {
      if (!row.is_comment() && !is_split_wrongly(row) && layout.resembles_header(header_names(row)))
        return row;
    }
  }
  return {};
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
  if (const std::optional<Records> header = find_faulty_header(file, layout)) {
    table = {.has_header = true};
    return *header;
  }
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

void add_table_row(const Records& row, bool has_row_names, TableFile& table, DecimalMarks& marks) {
  const std::size_t width = table.columns.size();
  const std::size_t first = has_row_names ? 1 : 0;
  if (has_row_names && !starts_with_row_name(row, width))
    throw InputError(row.where(0),
                     fmt::format("this row needs a name in quotes and {} cells, as the first has", width));
  if (row.cells().size() > first + width) {
    throw InputError(
        row.where(width),
        fmt::format("this row has {} cells, but the table has {} columns; {}", row.cells().size(), width,
                    row.separator() == ','
                        ? "name every column, and put numbers that have a decimal comma in quotes"
                        : "name every column, and give every row the same columns"));
  }
  table.lines.push_back(row.line());
  for (std::size_t k = 0; k < width; ++k) {
    TableColumn& column = table.columns[k];
    const std::string_view cell = first + k < row.cells().size() ? row.cells()[first + k] : "";
    const std::optional<CellNumber> number = read_cell_number(cell);
    column.values.push_back(number ? number->value : 0);
    column.is_text = !number && (column.is_text || table.lines.size() == 1);
    if (number) marks.note(*number, row, first + k);
    if (number || column.flaw) continue;
    const std::string place =
        column.name.empty() ? fmt::format("column {}", k + 1) : fmt::format("the column '{}'", column.name);
    column.flaw.emplace(row.where(first + k),
                        noting_encoding(fmt::format(
                            "{} needs a finite number here, but has {}; mend the cell, or remove the row",
                            place, cell.empty() ? "nothing" : fmt::format("'{:.40}'", cell))));
  }
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return result;
}

bool is_utf8(std::string_view text) {
  const std::u8string bytes(text.begin(), text.end());
  std::mbstate_t state{};
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  return utf8.length(state, bytes.data(), bytes.data() + bytes.size(), bytes.size()) == std::ssize(bytes);
}

std::string noting_encoding(std::string message) {
  if (is_utf8(message)) return message;
  std::ranges::replace_if(message, [](char byte) { return static_cast<unsigned char>(byte) > 127; }, '?');
  return message +
         ". This text is not UTF-8, but in an encoding such as Windows-1252; save the table as CSV in UTF-8";
}

TableFile read_table_file(Source file, const TableLayout& layout) {
  if (file.text.find('\0') != std::string_view::npos)
    throw InputError({std::string(file.name), 1, 1},
                     "this is not UTF-8 text: it has zero bytes, as UTF-16 (a spreadsheet's 'Unicode Text') "
                     "and binary files have; save the table as CSV in UTF-8");
  TableFile table;
  Records row = find_table(file, layout, table);
  table.separator = row.separator();
  const auto add_remark = [&](const Records& line) {
    table.remarks.push_back({std::string(unmarked(line.text())), {std::string(file.name), line.line(), 1}});
  };
  for (Records title(file, row.separator()); title.next() && title.line() < row.line();) add_remark(title);
  DecimalMarks marks;
  bool has_row_names = false;
  if (table.has_header) {
    table.columns = header_columns(row);
  } else {
    for (std::size_t k = 0; k < row.cells().size(); ++k) table.columns.push_back({.where = row.where(k)});
    add_table_row(row, has_row_names, table, marks);
  }
  while (row.next()) {
    // A spreadsheet's `#N/A` starts no comment.
    if (row.is_comment() && row.cells()[0] != "#N/A" && !row.cells()[0].ends_with('!')) {
      add_remark(row);
    } else if (!table.lines.empty() || !take_row_of_units(row, table)) {
      if (table.lines.empty()) has_row_names = starts_with_row_name(row, table.columns.size());
      add_table_row(row, has_row_names, table, marks);
    }
  }
  marks.check(row.separator());
  return table;
}

}  // namespace sphagnum
