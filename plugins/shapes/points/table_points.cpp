#include <fmt/format.h>

#include <algorithm>

#include <sphagnum/support/ply_file.hpp>
#include <sphagnum/support/table_units.hpp>
#include "column_units.hpp"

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

/// Newer ParaViews write a vector as `velocity_0` to `velocity_2`. These get the colon of older ones, unless
/// the numbers run on, as those of a tensor do, or the scene refers to one of them by its own name.
void mark_numbered_vectors(TableFile& table, std::size_t axes, const SceneFields& scene) {
  const auto find = [&](const std::string& name) {
    return std::ranges::find(table.columns, name, &TableColumn::name);
  };
  for (const TableColumn& column : table.columns) {
    if (!column.name.ends_with("_0")) continue;
    const std::string stem = column.name.substr(0, column.name.size() - 2);
    std::size_t count = 1;
    while (find(fmt::format("{}_{}", stem, count)) != table.columns.end()) ++count;
    bool is_mentioned = false;
    for (std::size_t k = 0; k < count; ++k)
      is_mentioned = is_mentioned || scene.mentions(fmt::format("{}_{}", stem, k));
    if (count < axes || count > 3 || is_mentioned) continue;
    for (std::size_t k = 0; k < count; ++k)
      find(fmt::format("{}_{}", stem, k))->name = fmt::format("{}:{}", stem, k);
  }
}

std::vector<std::string> names_of(const TableFile& table) {
  std::vector<std::string> names;
  for (const TableColumn& column : table.columns) {
    if (!column.name.empty() && std::ranges::count(names, column.name) > 0)
      throw InputError(column.where, fmt::format("two columns are named '{}'; rename one", column.name));
    names.push_back(column.name);
  }
  return names;
}

bool is_points_header(const std::vector<std::string>& names) {
  TableFile table;
  for (const std::string& name : names) table.columns.push_back({.name = name});
  split_off_units(table, {{"position", "m"}});
  std::vector<std::string> plain;
  std::ranges::transform(table.columns, std::back_inserter(plain), &TableColumn::name);
  return vector_columns(plain, "position").size() >= 2;
}

/// Whether there is an x and a y, with any ending.
bool resembles_points_header(const std::vector<std::string>& names) {
  return std::ranges::all_of(std::array{"x", "y"}, [&](const char* axis) {
    return std::ranges::any_of(
        names, [&](const std::string& name) { return name == axis || ending_after(axis, name); });
  });
}

[[noreturn]] void refuse_missing_axes(const TableFile& table, const Location& named_at) {
  for (const TableColumn& column : table.columns) {
    const std::optional<std::string> ending = ending_after(column.name.substr(0, 1), column.name);
    if (!ending || lower_case(column.name).find_first_of("xy") != 0) continue;
    throw InputError(column.where,
                     noting_encoding(fmt::format(
                         "the '{}' of '{}' is no known unit of length; name the columns as in 'x' or "
                         "'x_mm', here or with 'columns' in the scene",
                         *ending, column.name)));
  }
  throw InputError(named_at, "'columns', or the file's header, must name 'x' and 'y'");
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
  for (std::size_t k = 0; k < usual.size(); ++k) {
    TableColumn& column = table.columns[k];
    // A column that the scene names keeps the unit of its `x_mm`.
    const std::optional<std::string> ending = ending_after(column.name.substr(0, 1), column.name);
    if (ending && is_convertible(*ending, "m")) set_unit(column, *ending, column.where);
    column.name = names.empty() ? usual[k] : names[k].value;
  }
}

PointFile::Values interleave(TableFile& table, const std::string& name,
                             const std::vector<std::size_t>& columns, const FieldUnits& field_units) {
  PointFile::Values values{name, columns.size(), std::vector<double>(table.lines.size() * columns.size())};
  for (std::size_t part = 0; part < columns.size(); ++part) {
    TableColumn& column = table.columns[columns[part]];
    convert_column(table, column, field_units, values);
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
    for (std::size_t row = 0; row < table.lines.size(); ++row)
      points.positions[row].at(axis) = column.values[row];
  }
  note_position_units(table, axes, points);
}

PointFile points_of_table(TableFile& table, const Location& named_at, const SceneFields& scene) {
  split_off_units(table, scene.units);
  std::vector<std::size_t> used = vector_columns(names_of(table), "position");
  if (used.size() < 2) refuse_missing_axes(table, named_at);
  PointFile points{.unit_warnings = take_units_of_remarks(table), .title_lines = table.title_lines};
  mark_numbered_vectors(table, used.size(), scene);
  const std::vector<std::string> names = names_of(table);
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
    points.arrays.push_back(interleave(table, name, columns, scene.units));
    used.insert(used.end(), columns.begin(), columns.end());
  }
  return points;
}

}  // namespace

PointFile read_table_points(Source file, const Location& named_at, const std::vector<Text>& given_names,
                            const SceneFields& scene) {
  const std::string extension = lower_case(std::filesystem::path(file.name).extension().string());
  const bool has_kinds = extension == ".xyz" && is_molecular(file);
  const bool needs_header = given_names.empty() && (extension == ".csv" || extension == ".tsv");
  TableFile table = read_table_file(
      file,
      {.is_header = is_points_header,
       .header_needs =
           needs_header ? "x and y; add one such as 'x,y,z', or name the columns in the scene with 'columns'"
                        : "",
       .first_line = has_kinds ? 3 : 0,
       .resembles_header = resembles_points_header});
  if (!table.has_header || !given_names.empty()) name_bare_columns(table, given_names, has_kinds);
  if (has_kinds) table.title_lines = 0;
  return points_of_table(table, named_at, scene);
}

PointFile read_ply_points(Source file, const Location& named_at, const SceneFields& scene) {
  PlyFile ply = read_ply_file(file);
  if (ply.surplus) throw InputError(*ply.surplus);
  PointFile points = points_of_table(ply.vertices, named_at, scene);
  for (const std::string& name : ply.lists)
    points.left_out.push_back(fmt::format("the property '{}', which is a list", name));
  return points;
}

}  // namespace sphagnum
