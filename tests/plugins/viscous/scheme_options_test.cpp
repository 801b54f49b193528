// The kernels, integrators and densities of wcsph.
#include <fmt/format.h>

#include <numbers>

#include "flows.hpp"

using namespace sphagnum;

TEST_CASE("Each spline has the volume 1, the slope of its shape, and walls as thick as its support") {
  const auto [kernel, dimensions, layers] =
      GENERATE(std::tuple("cubic", 2, 3), std::tuple("cubic", 3, 3), std::tuple("quintic", 2, 5),
               std::tuple("quintic", 3, 5));
  CAPTURE(kernel, dimensions);
  const std::string box = dimensions == 2 ? "min: [0, 0], max: [2, 2]" : "min: [0, 0, 0], max: [2, 2, 2]";
  Simulation simulation = load_scene(fmt::format(R"(
dimensions: {0}
spacing: 1
precision: double
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{{1}}}]}}
  box: {{kind: wall, fill: [tank: {{{1}, open: []}}]}}
stages: [wcsph: {{sound_speed: 10, background_pressure: 5000, density: summation, kernel: {2}}}, slope]
)",
                                                 dimensions, box, kernel),
                                     {R"(
name: slope
fields: {error: {scratch: true}}
from: [water, box]
pair: |
  let slope = (kernel(distance + 1e-5) - kernel(distance - 1e-5)) / 2e-5
  i.error max= abs(slope - dot(grad_w, r) / distance)
)"});
  simulation.run();
  const Group& water = simulation.group("water");
  CHECK(static_cast<double>(water.size() + simulation.group("box").size()) ==
        std::pow(2 + 2 * layers, dimensions));
  CHECK(largest_difference(by_id(water, "density"), Numbers(water.size(), 1000)) < 4);
  CHECK(largest_size(by_id(water, "error")) < 1e-8);
}

TEST_CASE("A summed density holds still water up, and does not crush its surface") {
  Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 0.025
gravity: [0, -9.81]
end_time: 2
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.25, 0.5]}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [0.25, 0.6]}]}
stages: [wcsph: {sound_speed: 25, density: summation}, artificial_viscosity: {alpha: 0.3}]
)");
  simulation.run();
  const Numbers heights = part_of(simulation.group("water"), "position", 1);
  const Numbers pressures = by_id(simulation.group("water"), "pressure");
  CHECK(std::ranges::max(heights) == Approx(0.4875).margin(0.0125));
  // A particle in the middle of the fourth row.
  CHECK(pressures[35] == Approx(9810 * (0.5 - heights[35])).epsilon(0.05));
}

TEST_CASE("The symplectic integrator is of second order, and keeps the energy of a sound wave") {
  const auto run = [](const char* cfl, const char* end_time) {
    Simulation simulation = load_scene(fmt::format(R"(
dimensions: 2
spacing: 1 / 8
precision: double
end_time: {}
periodic: {{x: [0, 1], y: [0, 1]}}
groups:
  gas: {{kind: fluid, density: 1, fill: [box: {{min: [0, 0], max: [1, 1]}}], initial: {{velocity: [0.001 * sin(2 * pi * x), 0]}}}}
stages: [wcsph: {{sound_speed: 1, integrator: symplectic, cfl: {}}}, clock]
)",
                                                   end_time, cfl),
                                       {"{name: clock, fields: {sine: {rate: cosine}, steps: {}}, before: "
                                        "i.cosine += cos(t), step: i.steps += 1}"});
    simulation.run();
    return simulation;
  };
  const auto error = [&](const char* cfl) {
    const Simulation simulation = run(cfl, "1");
    CHECK(simulation.statistics().rate_evaluations == 2 * static_cast<std::size_t>(simulation.steps()) + 1);
    CHECK(by_id(simulation.group("gas"), "steps")[0] == static_cast<double>(simulation.steps()));
    return by_id(simulation.group("gas"), "sine")[0] - std::sin(1);
  };
  CHECK(error("0.2") / error("0.1") == Approx(4).epsilon(0.1));

  // The midpoint rule would multiply the energy by ten in these 2700 steps.
  const Simulation simulation = run("0.4", "200");
  const Numbers speeds = part_of(simulation.group("gas"), "velocity", 0);
  const Numbers pressures = by_id(simulation.group("gas"), "pressure");
  double energy = 0;
  for (std::size_t k = 0; k < speeds.size(); ++k)
    energy += speeds[k] * speeds[k] + pressures[k] * pressures[k];
  CHECK(energy / (64 * 0.5e-6) == Approx(1).margin(0.06));
}

TEST_CASE("Walls hold a fluid against a body force as they do against gravity") {
  Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 0.1
gravity: [0, -4]
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.3, 0.5]}], initial: {pressure: 1e4 * (0.5 - y)}}
  floor: {kind: wall, fill: [box: {min: [0.1, -0.2], max: [0.2, 0]}]}
stages: [wcsph: {sound_speed: 100}, body_force: {potential: 6 * y}]
)");
  simulation.run();
  CHECK(largest_difference(by_id(simulation.group("floor"), "pressure"), {6500, 5500}) < 5);
}
