#pragma once
#include <fmt/format.h>

#include "support/logged_scene.hpp"
#include "support/numbers.hpp"
#include "support/refusals.hpp"

/// Runs a scene to its end, and returns one of its tables.
inline std::map<std::string, Numbers> table_of(const std::string& text, const std::string& name) {
  LoggedScene scene;
  scene.load(text).run();
  return read_table(scene.folder / "out" / (name + ".csv"));
}

/// The columns `name_0`, `name_1` and so on, in the last row.
inline Numbers numbered(const std::map<std::string, Numbers>& table, const std::string& name) {
  Numbers values;
  while (table.contains(fmt::format("{}_{}", name, values.size())))
    values.push_back(table.at(fmt::format("{}_{}", name, values.size())).back());
  return values;
}

/// A 2-D tank, 1 m wide, with 0.5 m of hydrostatic water, more `groups`, and these `stages`.
inline std::string pool(const std::string& stages, const std::string& groups = "") {
  return R"(
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [1, 0.5]}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [1, 0.8]}]}
)" + groups +
         "\nstages:\n" + stages;
}
