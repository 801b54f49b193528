#include <sphagnum/support/table_units.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <sphagnum/support/units.hpp>
#include "cell_number.hpp"

namespace sphagnum {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> list) {
  return std::ranges::count(list, lower_case(word)) > 0;
}

/// Whether a word is a unit, and not just as likely something else, as `in`, `min` or `h` are.
bool is_clearly_unit(std::string_view word) {
  if (word.size() == 1) return word == "m" || word == "s";
  if (word.empty() || (word.find_first_of("0123456789-") == 0 && word != "1/s")) return false;
  return !is_among(word, {"in", "min", "bar", "us", "psi", "foot", "second"}) && read_unit(word);
}

/// Whether a word with no clear role is a unit of length, time or angle, as it is spelt.
bool may_be_of_geometry(std::string_view word) {
  return read_unit(word, false) &&
         (is_convertible(word, "m") || is_convertible(word, "s") || is_convertible(word, "rad"));
}

bool is_same_unit(std::string_view one, std::string_view other) {
  return one == other || (is_convertible(one, other) && read_unit(one)->factor == read_unit(other)->factor);
}

/// Whether taking a word as a unit would leave the numbers as they are.
bool is_si_unit(std::string_view word) {
  const std::optional<Unit> unit = read_unit(word);
  return unit && unit->factor == 1;
}

struct UnitCounts {
  std::size_t cells = 0;
  std::size_t known = 0;
  std::size_t clear = 0;
  std::size_t numbers = 0;
};

/// `mm`, `[mm]` and `x (mm)` all give `mm`.
std::string_view unit_in_cell(std::string_view cell) {
  const std::string_view unit = split_bracket(cell).second;
  return unit.empty() ? cell : unit;
}

UnitCounts count_units(const Records& row) {
  UnitCounts counts;
  for (const std::string_view cell : row.cells()) {
    if (cell.empty()) continue;
    const std::string_view unit = unit_in_cell(cell);
    const bool is_number = read_cell_number(cell).has_value();
    const bool is_known = !is_number && read_unit(unit);
    ++counts.cells;
    counts.known += is_known ? 1 : 0;
    counts.clear += is_clearly_unit(unit) || (is_known && unit != cell) ? 1 : 0;
    // A pure number has the unit 1. Any other number rules the row out.
    if (is_number) counts.numbers += cell == "1" ? 1 : row.cells().size();
  }
  return counts;
}

void set_units(const Records& row, TableFile& table, const std::optional<Location>& where) {
  for (std::size_t k = 0; k < row.cells().size(); ++k)
    set_unit(table.columns[k], std::string(unit_in_cell(row.cells()[k])), where.value_or(row.where(k)));
}

/// Reads a remark that has a unit for each column, in their order.
bool take_list_of_units(const Text& remark, TableFile& table) {
  std::string_view text = remark.value;
  for (const std::string_view label : {"units", "unit"}) {
    if (lower_case(text.substr(0, label.size())) != label) continue;
    text.remove_prefix(std::min(text.find_first_not_of(":= \t", label.size()), text.size()));
  }
  const std::size_t width = table.columns.size();
  for (const char separator : {table.separator, ',', ';', '\t', ' '}) {
    Records row({remark.where.file, text}, separator);
    if (!row.next() || row.cells().size() > width) continue;
    const auto [cells, known, clear, numbers] = count_units(row);
    const bool is_spaced = separator == ' ';
    if ((is_spaced ? cells : static_cast<std::size_t>(std::ranges::count(text, separator)) + 1) < width)
      continue;
    // A short sentence, such as `in mm`, must not pass. One unknown unit among known ones is refused later.
    if (is_spaced && (row.cells()[0] == "in" || (table.separator != ' ' && known + numbers < cells)))
      continue;
    const bool is_inches = std::ranges::count(row.cells(), "in") > 1;
    if ((clear == 0 && !is_inches) || numbers >= known || 2 * known < cells - numbers) continue;
    set_units(row, table, remark.where);
    return true;
  }
  return false;
}

std::vector<std::string_view> words_of(std::string_view text) {
  constexpr std::string_view between = " \t,;:=()[]\"'|";
  std::vector<std::string_view> words;
  for (std::size_t start = 0; (start = text.find_first_not_of(between, start)) != std::string_view::npos;) {
    std::string_view word = text.substr(start, text.find_first_of(between, start) - start);
    start += word.size();
    if (word.ends_with('.')) word.remove_suffix(1);
    words.push_back(word);
  }
  return words;
}

/// Reads phrases such as `x and y in mm` or `lengths: mm`. Units that belong to nothing go to `doubtful`.
void take_phrases(const Text& remark, TableFile& table, std::vector<Text>& doubtful) {
  const std::vector<std::string_view> words = words_of(remark.value);
  // What the next unit is for: some columns, or else perhaps the whole table.
  std::vector<TableColumn*> columns;
  bool is_for_table =
      std::ranges::all_of(words, [](std::string_view word) { return read_unit(word).has_value(); });
  for (std::size_t k = 0; k < words.size(); ++k) {
    const std::string word(words[k]);
    const std::string_view before = k > 0 ? words[k - 1] : "";
    const bool is_last = k + 1 == words.size();
    const bool has_subject = is_for_table || !columns.empty();
    const bool is_announced = has_subject && is_among(before, {"in", "unit", "units"});
    const auto column = std::ranges::find(table.columns, lower_case(word),
                                          [](const TableColumn& each) { return lower_case(each.name); });
    if (is_among(word, {"and", "are", "is"}) || (is_among(word, {"in"}) && !is_last && before != "in"))
      continue;
    // In another encoding, a degree sign or a `µm` must be refused, and not passed over.
    const bool is_garbled = word.size() <= 2 && !columns.empty() && !is_utf8(word);
    if (column != table.columns.end() && !is_announced) {
      columns.push_back(&*column);
    } else if (is_clearly_unit(word) || (is_announced && read_unit(word)) || is_garbled) {
      for (TableColumn* each : columns) set_unit(*each, word, remark.where);
      if (is_for_table && columns.empty()) table.units.push_back({word, remark.where});
      // After a number, as in `5 mm beads`, it belongs to that number.
      if (!has_subject && may_be_of_geometry(word) && !read_cell_number(before))
        doubtful.push_back({word, remark.where});
      columns.clear();
    } else {
      if (is_announced && is_last && !is_among(word, {"si", "mks", "metric"}))
        doubtful.push_back({word, remark.where});
      is_for_table = is_among(word, {"unit", "units", "values", "lengths", "coordinates", "positions",
                                     "displacements", "dimensions", "angles", "times"});
      columns.clear();
    }
  }
}

/// Whether a remark names the owner of its units, as `Gauge units: mm` does, which need not be the table.
bool names_owner_of_units(std::string_view remark) {
  const auto is_owner = [](std::string_view word, std::string_view next) {
    return is_among(next, {"unit", "units"}) && word.data() + word.size() + 1 == next.data() &&
           *(next.data() - 1) == ' ' &&
           !is_among(word, {"all", "the", "in", "with", "length", "time", "angle", "position", "coordinate",
                            "displacement", "table", "file", "data"});
  };
  const std::vector<std::string_view> words = words_of(remark);
  return std::ranges::adjacent_find(words, is_owner) != words.end();
}

/// A table without a header may have one among its remarks, with a unit that is unknown or too few names.
void take_endings(const Text& remark, TableFile& table, std::vector<Text>& doubtful) {
  for (const std::string_view word : words_of(remark.value)) {
    for (TableColumn& column : table.columns) {
      const std::optional<std::string> ending = ending_after(column.name, word);
      if (!ending || column.name.empty()) continue;
      if (is_clearly_unit(*ending)) set_unit(column, *ending, remark.where);
      if (!read_unit(*ending) && word == words_of(remark.value)[0])
        doubtful.push_back({*ending, remark.where});
    }
  }
}

}  // namespace

bool take_row_of_units(const Records& row, TableFile& table) {
  if (row.cells().size() > table.columns.size()) return false;
  const UnitCounts counts = count_units(row);
  const bool is_bracketed = counts.numbers == 0 && !split_bracket(row.cells().back()).second.empty();
  const bool is_dashes = std::ranges::all_of(row.cells(), [](std::string_view cell) { return cell == "-"; });
  if ((counts.known <= counts.numbers && !is_bracketed) || is_dashes) return false;
  set_units(row, table, {});
  return true;
}

std::optional<std::string> ending_after(std::string_view stem, std::string_view name) {
  const std::size_t start = name.find_first_not_of("_/ ", stem.size());
  if (lower_case(name.substr(0, stem.size())) != lower_case(stem) || start == stem.size() ||
      start == std::string_view::npos)
    return {};
  std::string ending(name.substr(start));
  if (ending.starts_with("in_") || ending.starts_with("in ")) ending.erase(0, 3);
  if (const std::size_t per = ending.find("_per_"); per != std::string::npos) ending.replace(per, 5, "/");
  std::ranges::replace(ending, '_', '/');
  return ending;
}

bool is_convertible(std::string_view from, std::string_view to) {
  const std::optional<Unit> one = read_unit(from);
  const std::optional<Unit> other = read_unit(to);
  return one && other && one->dimension == other->dimension;
}

void set_unit(TableColumn& column, const std::string& unit, const Location& where) {
  // A dash fills the place of a unit that is not given.
  if (unit == "-") return;
  if (column.unit.empty()) column.unit = {unit, where};
  if (unit.empty() || is_same_unit(unit, column.unit.value)) return;
  throw InputError(
      where, noting_encoding(fmt::format("this gives '{}' the unit '{}', but line {} gives it '{}'; keep one",
                                         column.name, unit, column.unit.where.line, column.unit.value)));
}

std::vector<std::string> take_units_of_remarks(TableFile& table) {
  std::vector<Text> doubtful;
  std::vector<std::string> warnings;
  for (const Text& remark : table.remarks) {
    const std::size_t units_before = table.units.size();
    if (!take_list_of_units(remark, table)) take_phrases(remark, table, doubtful);
    if (!table.has_header) take_endings(remark, table, doubtful);
    if (table.units.size() == units_before || !names_owner_of_units(remark.value)) continue;
    const std::string& unit = table.units.back().value;
    if (is_si_unit(unit)) continue;
    warnings.push_back(
        fmt::format("{}: this line's '{}' is taken for every column of that quantity that names no unit; if "
                    "it is the unit of something else, remove the line",
                    remark.where.text(), unit));
  }
  for (const Text& word : doubtful) {
    const auto is_same = [&](const Text& unit) { return is_same_unit(unit.value, word.value); };
    if (is_si_unit(word.value) || std::ranges::any_of(table.units, is_same) ||
        std::ranges::any_of(table.columns, is_same, &TableColumn::unit))
      continue;
    warnings.push_back(
        fmt::format("{}: this line mentions '{}', but columns that name no unit are read as SI; if it is "
                    "their unit, put it in the header, as in 'x ({})'",
                    word.where.text(), word.value, word.value));
  }
  return warnings;
}

double conversion(const TableFile& table, TableColumn& column, std::string_view wanted) {
  const bool has_own_unit = !column.unit.empty();
  for (const Text& unit : table.units) {
    if (!has_own_unit && is_convertible(unit.value, wanted)) set_unit(column, unit.value, unit.where);
  }
  const std::string& unit = column.unit.value;
  if (unit.empty()) return 1;
  if (is_convertible(unit, wanted)) return read_unit(unit)->factor / read_unit(wanted)->factor;
  throw InputError(
      column.unit.where,
      noting_encoding(fmt::format("'{}' cannot be in '{}', which is {}; give it in '{}'", column.name, unit,
                                  read_unit(unit) ? "a unit of another quantity" : "no known unit", wanted)));
}

}  // namespace sphagnum
