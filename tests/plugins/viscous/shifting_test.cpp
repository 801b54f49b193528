// Flows that stretch the particles' lattice, closed and with a free surface.
#include <fmt/format.h>

#include <numbers>
#include <numeric>

#include "flows.hpp"

using namespace sphagnum;

namespace {

/// Each particle's distance from the nearest other, from the least up.
Numbers nearest_distances(const Group& group) {
  const std::vector<Vector> points = group.position().read_vectors();
  Numbers distances(points.size(), 1e9);
  for (std::size_t a = 0; a < points.size(); ++a) {
    for (std::size_t b = 0; b < points.size(); ++b) {
      if (a != b)
        distances[a] =
            std::min(distances[a], std::hypot(points[a][0] - points[b][0], points[a][1] - points[b][1]));
    }
  }
  std::ranges::sort(distances);
  return distances;
}

double mean_value(const Numbers& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double median_height(const Group& group) {
  Numbers heights = part_of(group, "position", 1);
  std::ranges::sort(heights);
  return heights[heights.size() / 2];
}

}  // namespace

TEST_CASE("The Taylor-Green vortex decays at the exact rate, and its pressure does not drift") {
  const auto options = GENERATE(as<std::optional<std::string>>{}, under_flow, "",
                                ", integrator: symplectic, kernel: cubic, smoothing_ratio: 1.3");
  CAPTURE(options.value_or("flow"));
  Simulation simulation = validation_scene("taylor_green", {{"dp", "1 / 32"}}, options);
  const Group& fluid = simulation.group("fluid");
  Numbers pressures;
  for (const double time : {0.5, 1.0, 2.0}) {
    run_until(simulation, time);
    pressures.push_back(mean_value(fluid.field("pressure").read()));
    double peak = 0;
    for (const Vector& velocity : fluid.field("velocity").read_vectors())
      peak = std::max(peak, std::hypot(velocity[0], velocity[1]));
    CHECK(peak / std::exp(-0.08 * std::numbers::pi * std::numbers::pi * simulation.time()) ==
          Approx(1).margin(0.05));
  }
  CHECK(nearest_distances(fluid)[0] > 0.7 / 32);
  // The exact mean is zero. Under wcsph it has moved while the lattice broke up.
  CHECK(pressures[2] == Approx(options ? pressures[0] : 0).margin(0.1));
}

TEST_CASE("The cavity has the extreme velocities of Ghia et al., whatever its background pressure") {
  // The least u on the upright through the middle, and the greatest and least v across it (1982, tables I,
  // II).
  struct Published {
    std::string reynolds;
    std::optional<std::string> options;
    Numbers extremes;
    double end_time;
    double allowed;
  };
  // At Re 1000 the boundary layers are only two of these coarse spacings thick.
  const Published published =
      GENERATE(Published{"100", ", background_pressure: 20", {-0.2109, 0.1753, -0.2453}, 7, 0.02},
               Published{"100", under_flow, {-0.2109, 0.1753, -0.2453}, 7, 0.02},
               Published{"1000", "", {-0.3829, 0.3710, -0.5155}, 22, 0.2});
  CAPTURE(published.reynolds, published.options.value_or("flow"));
  const TemporaryFolder folder;
  Simulation simulation = load_scene(
      validation_text("cavity", published.options), {}, CodeForm::automatic,
      {.parameters = {{"dp", "1 / 32"}, {"reynolds", published.reynolds}}, .output_folder = folder.path()});
  run_until(simulation, published.end_time);
  simulation.finish();
  const auto range = [&](const std::string& name, const std::string& column) {
    Numbers values;
    for (const auto& [title, rows] : read_table(folder / name)) {
      if (title.starts_with(column)) values.push_back(rows.back());
    }
    return std::ranges::minmax(values);
  };
  const auto [least_v, greatest_v] = range("across.csv", "velocity_y");
  CHECK(largest_difference({range("upright.csv", "velocity_x").min, greatest_v, least_v},
                           published.extremes) < published.allowed);
  const auto [low, high] = std::ranges::minmax(simulation.group("fluid").position().read());
  CHECK(low > 0);
  CHECK(high < 1);
}

TEST_CASE("Under shifting still water stays still, and a broken dam settles without swelling") {
  const std::string walls = GENERATE("extrapolated", "dynamic");
  CAPTURE(walls);
  const std::string scene = fmt::format(R"(
parameters: {{width: 0.8, height: 0.2}}
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 4
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [0, 0], max: [width, height]}}]}}
  tank: {{kind: wall, fill: [tank: {{min: [0, 0], max: [0.8, 1.2]}}]}}
stages: [wcsph: {{sound_speed: 30, walls: {}}}, artificial_viscosity: {{alpha: 0.05}}, density_diffusion, shifting]
)",
                                        walls);
  Simulation still = load_scene(scene);
  run_until(still, 2);
  CHECK(largest_size(still.group("water").field("velocity").read()) < 0.01);
  CHECK(std::ranges::max(part_of(still.group("water"), "position", 1)) == Approx(0.19).margin(0.002));

  Simulation broken =
      load_scene(scene, {}, CodeForm::automatic, {.parameters = {{"width", "0.4"}, {"height", "0.4"}}});
  const Group& water = broken.group("water");
  double lowest = 1;
  while (broken.step()) {
    if (broken.steps() % 50 == 0) lowest = std::min(lowest, std::ranges::min(water.position().read()));
  }
  CHECK(lowest > -0.01);
  CHECK(median_height(water) == Approx(0.1).margin(0.005));
  CHECK(nearest_distances(water)[water.size() / 20] > 0.012);
}

TEST_CASE("Shifting shares the position's rate with a user's term, in either order, and keeps momentum") {
  const auto run = [](const std::string& stages) {
    Simulation simulation = load_scene(
        R"(
dimensions: 2
spacing: 0.05
precision: double
end_time: 0.2
groups:
  drop: {kind: fluid, density: 1, fill: [sphere: {center: [0, 0], radius: 0.4}], initial: {velocity: [1 + x + x^2, -y - 2 * x * y]}}
stages: [wcsph: {sound_speed: 10}, viscosity: {kinematic: 0.01}, )" +
            stages + "]",
        {"{name: wind, fields: {position: {type: vector, rate: drift}}, before: 'i.drift += vector(0, 3)'}"});
    const Group& drop = simulation.group("drop");
    const double speed = mean_value(part_of(drop, "velocity", 0));
    simulation.run();
    CHECK(mean_value(part_of(drop, "velocity", 0)) == Approx(speed).epsilon(1e-12));
    CHECK(mean_value(part_of(drop, "position", 1)) == Approx(0.6).epsilon(1e-3));
    return by_id(drop, "position");
  };
  CHECK(run("wind, shifting") == run("shifting, wind"));
}

TEST_CASE("Shifting leaves a uniform flow through an inlet and an outlet as it is") {
  Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 0.01
gravity: [0, -9.81]
end_time: 1
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.24, 0.08]}], initial: {velocity: [0.4, 0]}}
  flume: {kind: wall, fill: [tank: {min: [0, 0], max: [0.24, 0.12]}]}
stages:
  - wcsph: {sound_speed: 10}
  - density_diffusion
  - viscosity: {kinematic: 1e-4, walls: free_slip}
  - shifting
  - inlet: {from: [0, 0], to: [0, 0.12], direction: [1, 0], velocity: [0.4, 0], level: 0.08}
  - outlet: {from: [0.24, 0], to: [0.24, 0.12], direction: [1, 0], level: 0.08}
)");
  simulation.run();
  const Group& water = simulation.group("water");
  CHECK(static_cast<double>(water.size()) == Approx(192).epsilon(0.06));
  CHECK(profile_error(water, [](double) { return 0.4; }) < 0.06);
}
