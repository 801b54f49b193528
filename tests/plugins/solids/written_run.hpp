#pragma once
#include <numeric>

#include "support/numbers.hpp"
#include "support/scenes.hpp"

constexpr double gravity = 9.81;

/// A scene that has run to its end, with the tables that it wrote.
struct WrittenRun {
  explicit WrittenRun(const std::string& scene, const std::map<std::string, std::string>& parameters = {},
                      const std::vector<std::string>& terms = {},
                      sphagnum::CodeForm form = sphagnum::CodeForm::automatic)
      : simulation(
            load_scene(scene, terms, form, {.parameters = parameters, .output_folder = folder.path()})) {
    simulation.run();
  }

  Numbers column(const std::string& table, const std::string& name) const {
    return read_table(folder / (table + ".csv")).at(name);
  }
  double last(const std::string& table, const std::string& name) const { return column(table, name).back(); }
  /// Over the second half of the rows.
  double settled(const std::string& table, const std::string& name) const {
    const Numbers values = column(table, name);
    const auto half = std::ssize(values) / 2;
    return std::accumulate(values.end() - half, values.end(), 0.0) / static_cast<double>(half);
  }

  TemporaryFolder folder;
  sphagnum::Simulation simulation;
};
