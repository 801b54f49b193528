// A motion record: a table of times, with displacements and angles.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>

#include "motion.hpp"
#include "spline.hpp"
#include "tables/table_file.hpp"

namespace sphagnum {
namespace {

using Units = std::map<std::string, double>;

/// The units that a column of that plain name may have, each in SI; none if it is no column of a motion.
Units units_for(const std::string& name, int dimensions) {
  if (name == "time") return {{"s", 1}, {"sec", 1}, {"ms", 1e-3}};
  if (std::ranges::count(axis_names(dimensions), name) > 0) return {{"m", 1}, {"cm", 1e-2}, {"mm", 1e-3}};
  constexpr double degree = std::numbers::pi / 180;
  if (name == "angle" || (dimensions == 3 && (name == "roll" || name == "pitch" || name == "yaw")))
    return {{"rad", 1}, {"deg", degree}, {"degrees", degree}, {"°", degree}};
  return {};
}

/// A column's plain name, and the unit that `x_mm` has in its name.
std::pair<std::string, std::string> split_name(const std::string& header) {
  const std::string lower = lower_case(header);
  const std::size_t joint = lower.find_first_of("_/ ");
  const std::size_t unit = lower.find_first_not_of("_/ ", joint);
  const std::string name = lower.substr(0, joint) == "t" ? "time" : lower.substr(0, joint);
  if (unit == std::string::npos) return {name, ""};
  // Not `x_velocity`.
  return units_for(name, 3).contains(lower.substr(unit)) ? std::pair(name, lower.substr(unit))
                                                         : std::pair(lower, std::string());
}

std::map<std::string, std::vector<double>> known_columns(const Context& context, const TableFile& table) {
  std::map<std::string, std::vector<double>> columns;
  for (const TableColumn& column : table.columns) {
    auto [name, unit] = split_name(column.name);
    if (!column.unit.empty()) unit = lower_case(column.unit);
    const Units units = units_for(name, context.world.dimensions);
    if (units.empty()) {
      if (column.is_text && column.name.empty()) continue;
      context.log(LogLevel::warning,
                  fmt::format("{}: the column '{}' is not used; a motion has 'time', {}", column.where.text(),
                              column.name,
                              context.world.dimensions == 2
                                  ? "'x', 'y' and 'angle'"
                                  : "'x', 'y', 'z', and 'angle' or 'roll', 'pitch', 'yaw'"));
      continue;
    }
    if (column.flaw) throw InputError(*column.flaw);
    if (!unit.empty() && !units.contains(unit)) {
      std::vector<std::string> known;
      for (const auto& entry : units) known.push_back(entry.first);
      throw InputError(column.where, fmt::format("'{}' cannot be in '{}'; use one of {}", name, unit,
                                                 fmt::join(known, ", ")));
    }
    const auto [values, is_new] = columns.emplace(name, column.values);
    if (!is_new) throw InputError(column.where, fmt::format("two columns give '{}'; keep one", name));
    for (double& value : values->second) value *= unit.empty() ? 1 : units.at(unit);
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

}  // namespace

std::map<std::string, Signal> read_motion_table(const Context& context, const Options& motion) {
  const std::string file = motion.path("file").native();
  const std::string text = read_file(file, motion.where("file"));
  const auto is_header = [](const std::vector<std::string>& names) {
    const auto is_known = [](const std::string& name) {
      return !units_for(split_name(name).first, 3).empty();
    };
    return std::ranges::count_if(names, is_known) >= 2 &&
           std::ranges::any_of(names,
                               [](const std::string& name) { return split_name(name).first == "time"; });
  };
  const TableFile table = read_table_file(
      {file, text},
      {.is_header = is_header,
       .header_needs = "'time', and one of x, y, z, angle, roll, pitch and yaw; add one such as 'time,x'"});
  std::map<std::string, std::vector<double>> columns = known_columns(context, table);
  const std::vector<double> times = std::move(columns.extract("time").mapped());
  if (columns.empty())
    throw InputError(
        motion.where("file"),
        fmt::format("'{}' has no column that moves a group in 2-D; name one 'x', 'y' or 'angle'", file));
  check_times(context.world, times, table, file, motion.where("file"));
  std::map<std::string, Signal> signals;
  for (auto& [name, values] : columns) {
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
  return signals;
}

}  // namespace sphagnum
