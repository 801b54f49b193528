#pragma once
#include <fmt/format.h>

#include <numbers>

#include "plugins/solids/written_run.hpp"
#include "support/logged_scene.hpp"
#include "support/refusals.hpp"

/// A scene with gravity and a spacing of 0.02. Each line of `groups` and of `stages` is one entry.
inline std::string dry_scene(int dimensions, double end_time, const std::vector<std::string>& groups,
                             const std::vector<std::string>& stages) {
  std::string text =
      fmt::format("dimensions: {}\nspacing: 0.02\ngravity: [0, {}-9.81]\nend_time: {}\ngroups:\n", dimensions,
                  dimensions == 3 ? "0, " : "", end_time);
  for (const std::string& group : groups) text += "  " + group + "\n";
  text += "stages:\n";
  for (const std::string& stage : stages) text += "  - " + stage + "\n";
  return text;
}

/// The kinetic and potential energy in each row of some bodies' `totals`.
inline Numbers energy_of(const WrittenRun& run, const std::vector<std::string>& tables) {
  Numbers sums(run.column(tables[0], "time").size());
  for (const std::string& table : tables) {
    for (const char* name : {"kinetic_energy", "potential_energy"})
      std::ranges::transform(sums, run.column(table, name), sums.begin(), std::plus());
  }
  return sums;
}

inline double span_of(const Numbers& values) { return std::ranges::max(values) - std::ranges::min(values); }

/// By the trapezoidal rule.
inline double integral_of(const Numbers& times, const Numbers& values) {
  double sum = 0;
  for (std::size_t k = 1; k < times.size(); ++k)
    sum += (times[k] - times[k - 1]) * (values[k] + values[k - 1]) / 2;
  return sum;
}
