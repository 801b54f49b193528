#pragma once
#include <numeric>

#include "support/numbers.hpp"
#include "support/scenes.hpp"

constexpr double gravity = 9.81;
using Parameters = std::map<std::string, std::string>;

/// A file of tests/plugins/flow/scenes, with the tables that it writes and all that it logs.
struct FlowRun {
  explicit FlowRun(const std::string& name, const Parameters& parameters = {})
      : simulation(test_plugins(), project_file("tests/plugins/flow/scenes") / (name + ".yaml"),
                   {.parameters = parameters,
                    .device = test_device(),
                    .output_folder = folder.path(),
                    .log = [this](sphagnum::LogLevel level, const std::string& text) {
                      if (level == sphagnum::LogLevel::warning) warnings += text + "\n";
                    }}) {}

  /// It first runs to the end.
  Numbers column(const std::string& table, const std::string& name) {
    if (!simulation.is_over()) simulation.run();
    return read_table(folder / (table + ".csv")).at(name);
  }
  double last(const std::string& table, const std::string& name) { return column(table, name).back(); }
  double change(const std::string& table, const std::string& name) {
    const Numbers values = column(table, name);
    return values.back() - values.front();
  }
  /// Over the second half of the rows.
  double settled(const std::string& table, const std::string& name) {
    const Numbers values = column(table, name);
    const auto half = std::ssize(values) / 2;
    return std::accumulate(values.end() - half, values.end(), 0.0) / static_cast<double>(half);
  }
  /// The kinetic, potential and internal energy in some tables of `totals`, row by row.
  Numbers energies(std::initializer_list<const char*> tables) {
    Numbers sums(column(*tables.begin(), "time").size());
    for (const char* table : tables) {
      for (const char* kind : {"kinetic_energy", "potential_energy", "internal_energy"})
        std::ranges::transform(sums, column(table, kind), sums.begin(), std::plus());
    }
    return sums;
  }

  TemporaryFolder folder;
  std::string warnings;
  sphagnum::Simulation simulation;
};

/// One of scenes/validation.
inline FlowRun validation_run(const std::string& name, const Parameters& parameters) {
  return FlowRun("../../../../scenes/validation/" + name, parameters);
}

/// The mean time between a series' falls through zero.
inline double period_of(const Numbers& times, const Numbers& values) {
  Numbers falls;
  for (std::size_t k = 1; k < values.size(); ++k) {
    if (values[k - 1] > 0 && values[k] <= 0)
      falls.push_back(std::lerp(times[k - 1], times[k], values[k - 1] / (values[k - 1] - values[k])));
  }
  REQUIRE(falls.size() >= 2);
  return (falls.back() - falls.front()) / static_cast<double>(falls.size() - 1);
}

/// The most by which a series ever exceeds an earlier value, as a share of its first.
inline double greatest_rise(const Numbers& values) {
  double least = values.front();
  double rise = 0;
  for (const double value : values) {
    least = std::min(least, value);
    rise = std::max(rise, value - least);
  }
  return rise / values.front();
}
