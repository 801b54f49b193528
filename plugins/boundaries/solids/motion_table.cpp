// A motion record: a table of times, with displacements and angles.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include <sphagnum/support/spline.hpp>
#include <sphagnum/support/table_units.hpp>
#include "motion.hpp"

namespace sphagnum {
namespace {

/// The SI unit of a motion's column of that plain name. Empty if it has no such column.
std::string_view unit_for(const std::string& name, int dimensions) {
  if (name == "time") return "s";
  if (std::ranges::count(axis_names(dimensions), name) > 0) return "m";
  const bool is_turn =
      name == "angle" || (dimensions == 3 && (name == "roll" || name == "pitch" || name == "yaw"));
  return is_turn ? "rad" : "";
}

/// A column's plain name, and what follows that: the unit of `x_mm`, but also the `velocity` of `x_velocity`.
std::pair<std::string, std::string> split_name(const std::string& header) {
  const std::string stem = lower_case(header.substr(0, header.find_first_of("_/ ")));
  return {stem == "t" ? "time" : stem, ending_after(stem, header).value_or("")};
}

bool has_fitting_ending(const std::string& header) {
  const auto [name, ending] = split_name(header);
  return ending.empty() || is_convertible(ending, unit_for(name, 3));
}

/// Whether there is a time and something that moves, whatever their endings.
bool resembles_motion_header(const std::vector<std::string>& names) {
  const auto is_known = [](const std::string& name) { return !unit_for(split_name(name).first, 3).empty(); };
  return std::ranges::count_if(names, is_known) >= 2 &&
         std::ranges::any_of(names, [](const std::string& name) { return split_name(name).first == "time"; });
}

bool is_motion_header(std::vector<std::string> names) {
  std::erase_if(names, std::not_fn(has_fitting_ending));
  return resembles_motion_header(names);
}

/// In SI units, by their plain names.
std::map<std::string, std::vector<double>> known_columns(const Context& context, TableFile& table) {
  std::vector<std::string> headers;
  std::ranges::transform(table.columns, std::back_inserter(headers), &TableColumn::name);
  // If the table cannot do without them, the endings of `x_kg` or `t_days` are refused as units.
  const bool needs_all = !is_motion_header(headers);
  std::vector<TableColumn*> used;
  for (TableColumn& column : table.columns) {
    const auto [name, ending] = split_name(column.name);
    if (!unit_for(name, context.world.dimensions).empty() && (needs_all || has_fitting_ending(column.name))) {
      column.name = name;
      set_unit(column, ending, column.where);
      used.push_back(&column);
    } else if (!column.is_text || !column.name.empty()) {
      context.log(LogLevel::warning,
                  fmt::format("{}: the column '{}' is not used; a motion has 'time', {}", column.where.text(),
                              column.name,
                              context.world.dimensions == 2
                                  ? "'x', 'y' and 'angle'"
                                  : "'x', 'y', 'z', and 'angle' or 'roll', 'pitch', 'yaw'"));
    }
  }
  for (const std::string& warning : take_units_of_remarks(table)) context.log(LogLevel::warning, warning);
  std::map<std::string, std::vector<double>> columns;
  for (TableColumn* column : used) {
    if (column->flaw) throw InputError(*column->flaw);
    const double factor = conversion(table, *column, unit_for(column->name, 3));
    const auto [values, is_new] = columns.emplace(column->name, column->values);
    if (!is_new)
      throw InputError(column->where, fmt::format("two columns give '{}'; keep one", column->name));
    for (double& value : values->second) value *= factor;
  }
  return columns;
}

void check_times(const World& world, const std::vector<double>& times, const TableFile& table,
                 const std::string& file, const Location& named_at) {
  for (std::size_t row = 1; row < times.size(); ++row) {
    if (times[row] > times[row - 1]) continue;
    throw InputError(
        {file, table.lines[row], 1},
        fmt::format("the time {:.9g} s does not come after {:.9g} s in the row before; times must rise",
                    times[row], times[row - 1]));
  }
  if (times.size() < 2)
    throw InputError(named_at,
                     fmt::format("a motion needs two rows or more, but '{}' has {}", file, times.size()));
  // For times that were added up, or converted from milliseconds.
  const double slack = 1e-9 * (times.back() - times.front());
  if (times.front() > world.start_time + slack) {
    throw InputError(
        named_at,
        fmt::format(
            "'{}' begins at {:.9g} s, but the run at {:.9g} s; add a row for that time, or set 'start_time'",
            file, times.front(), world.start_time));
  }
  if (times.back() < world.end_time - slack) {
    throw InputError(
        named_at,
        fmt::format(
            "'{}' ends at {:.9g} s, but the run at {:.9g} s; add a row for that time, or lower 'end_time'",
            file, times.back(), world.end_time));
  }
}

/// An instrument's angle jumps by a whole turn at the end of its range, and a spline would spin back through
/// it.
void refuse_wrapped_angle(const World& world, const std::vector<double>& times,
                          const std::vector<double>& angles, const TableFile& table,
                          const std::string& file) {
  constexpr double pi = std::numbers::pi;
  const auto change = [&](std::size_t row) {
    return row > 0 && row < angles.size() ? angles[row] - angles[row - 1] : 0;
  };
  for (std::size_t row = 1; row < angles.size(); ++row) {
    const double around = change(row - 1) + change(row + 1);
    if (times[row] <= world.start_time || times[row - 1] >= world.end_time || around * change(row) >= 0)
      continue;
    // Without the whole turn, this row would go on as those beside it do.
    const double rest = std::abs(2 * pi - std::abs(change(row)));
    if (std::abs(around) > pi || rest > std::min(2 * std::abs(around), pi / 2)) continue;
    throw InputError(
        {file, table.lines[row], 1},
        fmt::format("the angle jumps by a whole turn at t = {:.9g} s; unwrap it, so that it counts on "
                    "past the end of its range",
                    times[row]));
  }
}

}  // namespace

MotionTable read_motion_table(const Context& context, const Options& motion) {
  const std::string file = motion.path("file").native();
  const std::string text = read_file(file, motion.where("file"));
  TableFile table = read_table_file(
      {file, text},
      {.is_header = is_motion_header,
       .header_needs = "'time', and one of x, y, z, angle, roll, pitch and yaw; add one such as 'time,x'",
       .resembles_header = resembles_motion_header});
  std::map<std::string, std::vector<double>> columns = known_columns(context, table);
  const std::vector<double> times = std::move(columns.extract("time").mapped());
  if (columns.empty())
    throw InputError(
        motion.where("file"),
        fmt::format("'{}' has no column that moves a group in 2-D; name one 'x', 'y' or 'angle'", file));
  check_times(context.world, times, table, file, motion.where("file"));
  std::map<std::string, Signal> signals;
  for (auto& [name, values] : columns) {
    if (unit_for(name, 3) == "rad") refuse_wrapped_angle(context.world, times, values, table, file);
    const double first = values[0];
    if (motion.boolean("from_first_row")) {
      for (double& value : values) value -= first;
    } else if (first != 0) {
      context.log(LogLevel::info,
                  fmt::format("{}: '{}' is {:g} in the first row, so the group starts that far from its "
                              "shapes; if they are where it starts, add 'from_first_row: true'",
                              motion.where("file").text(), name, first));
    }
    signals[name] = Spline(times, std::move(values));
  }
  return {signals, times};
}

}  // namespace sphagnum
