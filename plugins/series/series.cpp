// Reads the entries of a scene's `series`.
#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/support/named_columns.hpp>
#include <sphagnum/support/spline.hpp>
#include <sphagnum/support/table_file.hpp>
#include <sphagnum/support/units.hpp>

#include "built_in_plugins.hpp"

namespace sphagnum {
namespace {

/// The SI units in one of a column's, if that is known. Earthquakes are recorded in g, or in gal.
std::optional<double> factor_of(const std::string& column, const std::string& unit) {
  if (unit == "g" && lower_case(column).find("mass") == std::string::npos) return 9.80665;
  if (lower_case(unit) == "gal") return 0.01;
  const std::optional<Unit> known = read_unit(unit, false);
  return known ? std::optional(known->factor) : std::nullopt;
}

TimeSeries read_time_series(const Options& keys, const Log& log) {
  NamedColumns table = read_time_record(keys, "", log);
  std::vector<double>& times = table.values[0];
  std::vector<double>& values = table.values[1];
  if (const Text& unit = table.units[1]; !unit.empty()) {
    const std::optional<double> factor = factor_of(table.names[1], unit.value);
    for (double& value : values) value *= factor.value_or(1);
    if (log && factor != 1.0) {
      log(factor ? LogLevel::info : LogLevel::warning,
          fmt::format("{}: '{}' is in '{}', {}", keys.where().text(), table.names[1], unit.value,
                      factor ? fmt::format("and is multiplied by {:.6g} to give SI units", *factor)
                             : "which is no known unit, so its numbers are taken as they stand"));
    }
  }
  TimeSeries series{.smooth = Spline(times, values),
                    .file = keys.text("file").value,
                    .first_time = times.front(),
                    .last_time = times.back()};
  series.straight = [times = std::move(times), values = std::move(values)](double time) {
    const auto row =
        static_cast<std::size_t>(std::upper_bound(times.begin() + 1, times.end() - 1, time) - times.begin());
    const double slope = (values[row] - values[row - 1]) / (times[row] - times[row - 1]);
    return std::array{values[row - 1] + slope * (time - times[row - 1]), slope, 0.0};
  };
  return series;
}

}  // namespace

void add_series(Registry& registry) { registry.read_series = read_time_series; }

}  // namespace sphagnum
