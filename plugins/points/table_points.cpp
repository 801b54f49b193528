#include <fmt/format.h>

#include <algorithm>

#include "point_file.hpp"
#include "tables/records.hpp"
#include "tables/table_file.hpp"

namespace sphagnum {
namespace {

/// A column's name as a vector's name and an axis: `velocity_x`, or ParaView's `velocity:0`.
struct Component {
  std::string vector;
  std::size_t axis;
};

std::optional<Component> component_of(const std::string& name) {
  const std::string lower = lower_case(name);
  if (lower.empty()) return {};
  const std::size_t letter = std::string_view("xyz").find(lower.back());
  const std::size_t digit = std::string_view("012").find(lower.back());
  if (lower.size() == 1) return letter < 3 ? std::optional(Component{"position", letter}) : std::nullopt;
  const std::string stem = name.substr(0, name.size() - 2);
  const bool is_position = lower_case(stem) == "points" || lower_case(stem) == "position";
  const char joint = lower[lower.size() - 2];
  if ((letter < 3 && std::string_view("_. -").find(joint) < 4) ||
      (digit < 3 && (joint == ':' || is_position)))
    return Component{is_position ? "position" : stem, std::min(letter, digit)};
  return {};
}

/// The indices of a vector's columns, from x on, as far as they exist.
std::vector<std::size_t> vector_columns(const std::vector<std::string>& names, const std::string& vector) {
  std::vector<std::size_t> columns;
  for (std::size_t axis = 0; axis == columns.size() && axis < 3; ++axis) {
    const auto found = std::ranges::find_if(names, [&](const std::string& name) {
      const std::optional<Component> part = component_of(name);
      return part && part->axis == axis && lower_case(part->vector) == lower_case(vector);
    });
    if (found != names.end()) columns.push_back(static_cast<std::size_t>(found - names.begin()));
  }
  return columns;
}

/// Molecular dynamics' XYZ has a count, a line of comment, and then rows that start with the kind of atom.
bool is_molecular(Source file) {
  Records row(file, ' ');
  if (!row.next() || row.line() != 1 || row.cells().size() != 1) return false;
  if (row.cells()[0].find_first_not_of("0123456789") != std::string_view::npos) return false;
  const std::string count(row.cells()[0]);
  std::size_t rows = 0;
  while (row.next() && (row.line() == 2 || row.cells().size() >= 4)) rows += row.line() > 2 ? 1 : 0;
  return std::to_string(rows) == count;
}

void name_bare_columns(TableFile& table, const std::vector<Text>& names, bool has_kinds) {
  if (!names.empty() && names.size() != table.columns.size()) {
    throw InputError(names[0].where, fmt::format("'columns' has {} names, but the file has {} columns",
                                                 names.size(), table.columns.size()));
  }
  std::vector<std::string> usual = axis_names(3);
  if (has_kinds) usual.insert(usual.begin(), "type");
  usual.resize(table.columns.size());
  for (std::size_t k = 0; k < usual.size(); ++k)
    table.columns[k].name = names.empty() ? usual[k] : names[k].value;
}

PointFile::Values interleave(TableFile& table, const std::string& name,
                             const std::vector<std::size_t>& columns) {
  PointFile::Values values{name, columns.size(), std::vector<double>(table.lines.size() * columns.size())};
  for (std::size_t part = 0; part < columns.size(); ++part) {
    TableColumn& column = table.columns[columns[part]];
    for (std::size_t row = 0; row < table.lines.size(); ++row)
      values.numbers[row * columns.size() + part] = column.values[row];
    if (!values.flaw) values.flaw = column.flaw;
    column.values = {};
  }
  return values;
}

void take_positions(TableFile& table, const std::vector<std::size_t>& axes, PointFile& points) {
  points.has_depth = axes.size() == 3;
  points.positions.resize(table.lines.size());
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const TableColumn& column = table.columns[axes[axis]];
    if (column.flaw) throw InputError(*column.flaw);
    if (!column.unit.empty() && lower_case(column.unit) != "m") points.unit = column.unit;
    for (std::size_t row = 0; row < table.lines.size(); ++row)
      points.positions[row].at(axis) = column.values[row];
  }
}

}  // namespace

PointFile read_table_points(Source file, const Location& named_at, const std::vector<Text>& given_names) {
  const std::string extension = lower_case(std::filesystem::path(file.name).extension().string());
  const bool has_kinds = extension == ".xyz" && is_molecular(file);
  const bool needs_header = given_names.empty() && (extension == ".csv" || extension == ".tsv");
  TableFile table = read_table_file(
      file,
      {.is_header = [](const auto& names) { return vector_columns(names, "position").size() >= 2; },
       .header_needs =
           needs_header ? "x and y; add one such as 'x,y,z', or name the columns in the scene with 'columns'"
                        : "",
       .first_line = has_kinds ? 3 : 0});
  if (!table.has_header || !given_names.empty()) name_bare_columns(table, given_names, has_kinds);
  std::vector<std::string> names;
  for (const TableColumn& column : table.columns) {
    if (!column.name.empty() && std::ranges::count(names, column.name) > 0)
      throw InputError(column.where, fmt::format("two columns are named '{}'; rename one", column.name));
    names.push_back(column.name);
  }

  PointFile points{.title_lines = has_kinds ? 0 : table.title_lines};
  std::vector<std::size_t> used = vector_columns(names, "position");
  if (used.size() < 2) throw InputError(named_at, "'columns' must name 'x' and 'y'");
  take_positions(table, used, points);
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (std::ranges::count(used, k) > 0) continue;
    if (table.columns[k].is_text) {
      if (!names[k].empty())
        points.left_out.push_back(fmt::format("the column '{}', which holds no numbers", names[k]));
      continue;
    }
    const std::optional<Component> part = component_of(names[k]);
    std::vector<std::size_t> columns =
        part ? vector_columns(names, part->vector) : std::vector<std::size_t>{};
    const bool is_vector = columns.size() > 1 && std::ranges::count(columns, k) > 0;
    if (!is_vector) columns = {k};
    const std::string name = is_vector          ? part->vector
                             : names[k].empty() ? fmt::format("column_{}", k + 1)
                                                : names[k];
    points.arrays.push_back(interleave(table, name, columns));
    used.insert(used.end(), columns.begin(), columns.end());
  }
  return points;
}

}  // namespace sphagnum
