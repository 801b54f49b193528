#pragma once
// Each distinct scene costs seconds of compiling, so all tests here share these two.
#include <algorithm>
#include <cmath>

#include "support/scenes.hpp"

using Numbers = std::vector<double>;

/// Four beads far from zero, and a brick, in free flight. `age` counts a bead's seconds, and `crowd` its
/// neighbours.
inline constexpr const char* beads_scene = R"(
parameters: {speed: 1}
dimensions: 2
spacing: 0.1
end_time: 1
groups:
  beads:
    kind: points
    density: 300
    fill: [box: {min: [1000, 0], max: [1000.4, 0.1]}]
    initial: {velocity: [0, speed], label: 10 * (x - 1000)}
  brick: {kind: body, density: 100, fill: [box: {min: [1001, 0], max: [1001.2, 0.2]}]}
stages:
  - integrate: {time_step: 0.03, groups: beads}
  - neighbors: {groups: beads, radius: 0.15, count: crowd}
)";

inline constexpr const char* ageing_term = R"(
name: ageing
groups: beads
fields: {age: {type: real, rate: ageing}, twice: {type: real}}
start: i.twice = 2 * i.label
before: i.ageing += sqrt(min(i.label + 1, 1))
)";

inline sphagnum::Simulation load_beads(const std::string& more_stages = "",
                                       const sphagnum::SimulationOptions& options = {}) {
  return load_scene(beads_scene + ("  - ageing\n" + more_stages), {ageing_term},
                    sphagnum::CodeForm::automatic, options);
}

/// Water that sloshes between a tank and a gate.
inline std::string tank_scene(const std::string& gate_keys = "", const std::string& more_stages = "") {
  return R"(
dimensions: 2
spacing: 0.01
gravity: [0, -9.81]
end_time: 0.2
groups:
  water:
    kind: fluid
    density: 1000
    fill: [box: {min: [0, 0], max: [0.2, 0.1]}]
    initial: {velocity: [0.3 * sin(pi * x / 0.2), 0]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [0.3, 0.2]}]}
  gate: {kind: wall, fill: [box: {min: [0.2, 0], max: [0.23, 0.2]}], )" +
         gate_keys + R"(}
stages:
  - wcsph: {sound_speed: 15, walls: dynamic}
  - artificial_viscosity: {alpha: 0.05}
)" + more_stages;
}

inline double largest_difference(const Numbers& first, const Numbers& second) {
  REQUIRE(first.size() == second.size());
  double largest = 0;
  for (std::size_t k = 0; k < first.size(); ++k) {
    if (!(std::abs(first[k] - second[k]) <= largest)) largest = std::abs(first[k] - second[k]);
  }
  return largest;
}

/// All of a snapshot but its statistics.
inline auto state_of(sphagnum::Simulation& simulation) {
  auto values = simulation.snapshot().values;
  values.erase("step_seconds");
  values.erase("launches");
  return values;
}

/// For comparing bits.
inline Numbers water_of(sphagnum::Simulation& simulation) {
  Numbers all;
  for (const char* field : {"position", "velocity", "density"})
    std::ranges::copy(simulation.read("water", field), std::back_inserter(all));
  return all;
}
