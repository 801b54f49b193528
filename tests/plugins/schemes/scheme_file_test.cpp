// Scheme files, against the known answers of their methods.
#include <cmath>
#include <numbers>

#include "own_plugins.hpp"

namespace {

std::string runge_kutta() { return sphagnum::read_file(project_file("tools/cli/templates/scheme.yaml")); }

std::string implicit_heat() {
  return sphagnum::read_file(project_file("examples/schemes/implicit_heat.yaml"));
}

/// A ring of 50 by 10 points with a wave of temperature, which is conducted for ten steps of 0.1 s.
std::string cooling_bar(double tolerance) {
  return fmt::format(R"(dimensions: 2
precision: double
spacing: 0.02
end_time: 1
periodic: {{x: [0, 1], y: [0, 0.2]}}
groups:
  bar: {{kind: points, fill: [box: {{min: 0, max: [1, 0.2]}}], initial: {{temperature: sin(2 * pi * x)}}}}
stages: [implicit_heat: {{time_step: 0.1, diffusivity: 0.02, tolerance: {}, name: iteration, every: step}}]
)",
                     tolerance);
}

/// The sum over the lattice of the weights of implicit_heat.yaml, each times `factor(x)`.
double lattice_sum(const std::function<double(double)>& factor) {
  const double h = 1.3 * 0.02;
  double sum = 0;
  for (int column = -3; column <= 3; ++column) {
    for (int row = -3; row <= 3; ++row) {
      const double q = 0.02 * std::hypot(column, row) / h;
      const double slope = -35 / (4 * std::numbers::pi * std::pow(h, 4)) * std::pow(1 - q / 2, 3);
      if (q > 0 && q < 2) sum += -2 * 0.02 * 0.1 * 0.02 * 0.02 * slope * factor(0.02 * column);
    }
  }
  return sum;
}

}  // namespace

TEST_CASE("Runge and Kutta's scheme file has the fourth order on an orbit") {
  const auto error_with = [](int steps) {
    LoggedScene scene;
    sphagnum::Simulation simulation = load_with(scene,
                                                fmt::format(R"(dimensions: 2
precision: double
spacing: 0.02
end_time: 2 * pi
groups:
  moon: {{kind: points, fill: [box: {{min: [0.49, -0.01], max: [0.51, 0.01]}}], initial: {{velocity: [0, sqrt(3)]}}}}
stages: [my_plugin: {{time_step: 2 * pi / {}}}, body_force: {{potential: -1 / sqrt(x^2 + y^2)}}]
)",
                                                            steps),
                                                {runge_kutta()});
    simulation.run();
    CHECK(scene.warnings.empty());
    const std::vector<double> place = simulation.read("moon", "position");
    return std::hypot(place[0] - 0.5, place[1]);
  };
  CHECK(std::log2(error_with(800) / error_with(1600)) == Approx(4).margin(0.15));
}

TEST_CASE("'at' gives the rates their time, so Runge and Kutta integrate a cubic exactly") {
  LoggedScene scene;
  sphagnum::Simulation simulation =
      load_with(scene, row_of_four("my_plugin: {time_step: 0.5}, cubic"),
                {runge_kutta(), "name: cubic\nfields: {u: {rate: u_rate}}\nbefore: i.u_rate += 4 * t^3"});
  simulation.run();
  CHECK(misses(simulation.read("row", "u"), {1}, 1e-6) == 0);
}

TEST_CASE("Jacobi's iteration stops in the round that meets its tolerance") {
  const double tolerance = GENERATE(1e-3, 1e-9);
  LoggedScene scene;
  sphagnum::Simulation simulation = load_with(scene, cooling_bar(tolerance), {implicit_heat()});
  simulation.run();

  // The wave is an eigenvector of the sums, so the same iteration can be done on its amplitude.
  const double coupling = lattice_sum([](double) { return 1; });
  const double inflow = lattice_sum([](double x) { return std::cos(2 * std::numbers::pi * x); });
  std::vector<double> rounds{0};
  double amplitude = 1;
  for (int step = 0; step < 10; ++step) {
    const double old = amplitude;
    rounds.push_back(0);
    for (double change = 1; std::abs(change) >= tolerance; ++rounds.back()) {
      change = (old + inflow * amplitude) / (1 + coupling) - amplitude;
      amplitude += change;
    }
  }
  CHECK(read_table(scene.folder / "out/iteration.csv").at("rounds") == rounds);
  CHECK(std::ranges::max(simulation.read("bar", "temperature")) == Approx(amplitude).epsilon(1e-9));
  if (tolerance < 1e-6)
    CHECK(amplitude == Approx(std::pow(1 + 0.002 * std::pow(2 * std::numbers::pi, 2), -10)).epsilon(0.03));
  CHECK(scene.warnings.empty());
}

TEST_CASE("A 'repeat' that runs out of rounds says so once, and counts the rest") {
  std::string file = implicit_heat();
  file.replace(file.find("at_most: 500"), 12, "at_most: 3");
  LoggedScene scene;
  load_with(scene, cooling_bar(1e-9), {file}).run();
  CHECK_THAT(scene.warnings, says("step 1, t = 0.1 s: the 'repeat' at"));
  CHECK_THAT(scene.warnings, says("short of its 'until' 10 times in 10 steps"));
  CHECK(std::ranges::count(scene.warnings, '\n') == 2);
}

TEST_CASE(
    "Variables last from step to step and through a snapshot, and reductions see the updates before them") {
  LoggedScene scene;
  sphagnum::Simulation simulation = load_with(scene, row_of_four("tally: {every: step}", "u: x"), {R"(
scheme: tally
fields: {u: {}}
variables: {total: 0, steps: 0}
step:
  - each: i.u += 1
  - set: {total: total + sum(i.u), steps: steps + 1}
  - each: i.u -= min(i.u)
time_step: 0.25 * max(steps, 1)
)"});
  simulation.step();
  const sphagnum::Snapshot first = simulation.snapshot();
  simulation.step();
  simulation.restore(first);
  simulation.run();
  const auto table = read_table(scene.folder / "out/tally.csv");
  CHECK(table.at("time") == std::vector<double>{0, 0.25, 0.5, 1});
  CHECK(table.at("total") == std::vector<double>{0, 12, 22, 32});
  CHECK(simulation.read("row", "u") == std::vector<double>{0, 1, 2, 3});
}

TEST_CASE("A choice picks among parts and among items of the step") {
  const auto [choice, expected] = GENERATE(std::pair("", 2.0), std::pair("way: down", -3.0));
  LoggedScene scene;
  sphagnum::Simulation simulation = load_with(scene, row_of_four(fmt::format("ways: {{{}}}", choice)), {R"(
scheme: ways
parameters: {way: {choices: [up, down]}}
fields: {u: {rate: u_rate}}
parts:
  - {when: way == up, name: rise, before: i.u_rate += 2}
  - {when: way == down, name: fall, before: i.u_rate -= 1}
step:
  - rates
  - {when: way == up, each_field: i.value += dt * i.rate, only: u}
  - {when: way == down, each_field: i.value += 3 * dt * i.rate, only: u}
time_step: 0.5
)"});
  simulation.run();
  CHECK(misses(simulation.read("row", "u"), {expected}, 0) == 0);
}

TEST_CASE("A scheme that extends wcsph keeps its walls and its hydrostatic start") {
  std::string file = runge_kutta();
  file.replace(file.find("extends: integrate"), 18, "extends: wcsph");
  LoggedScene scene;
  sphagnum::Simulation simulation = load_with(
      scene, still_tank("my_plugin: {sound_speed: 30}, artificial_viscosity: {alpha: 0.1}"), {file});
  simulation.run();
  CHECK(misses(simulation.read("water", "velocity"), {0}, 0.03) == 0);
  CHECK(simulation.read("water", "pressure")[0] == Approx(9810 * 0.475).epsilon(0.05));
}

TEST_CASE("A scheme that leaves out an integrated field, or gravity, is warned of") {
  LoggedScene scene;
  load_with(scene, "gravity: [0, -1]\n" + row_of_four("idle, growth"),
            {"scheme: idle\nstep: [rates]\ntime_step: 1",
             "name: growth\nfields: {u: {rate: u_rate}}\nbefore: i.u_rate += 1"});
  CHECK_THAT(scene.warnings, says("'idle' never changes the 'u' of 'row'"));
  CHECK_THAT(scene.warnings, says("the scene has 'gravity', but neither 'idle' nor any term uses it"));
}

TEST_CASE("A sliding wall drags a viscous fluid under a scheme that mirrors no velocity") {
  LoggedScene scene;
  sphagnum::Simulation simulation =
      load_with(scene, R"yaml(dimensions: 2
spacing: 0.1
end_time: 2
periodic: {x: [0, 0.8]}
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: 0, max: [0.8, 0.5]}]}
  belt: {kind: wall, fill: [box: {min: [0, -0.3], max: [0.8, 0]}], initial: {velocity: [1, 0]}}
stages: [plain: {time_step: 0.01}, viscosity: {kinematic: 1}]
)yaml",
                {"scheme: plain\nextends: integrate\ndefine: [support: 3 * spacing]"});
  simulation.run();
  CHECK(misses(simulation.read("water", "velocity"), {1, 0}, 1e-3) == 0);
}

TEST_CASE("A force that bypasses 'acceleration' is warned of, if a solid's load is wanted") {
  const char* load = GENERATE("", "force: {of: tank, every: 1}");
  LoggedScene scene;
  load_with(scene, still_tank(fmt::format("kick: {{time_step: 0.01}}, {}", load)), {R"(
scheme: kick
extends: integrate
parts:
  - {name: repulsion, from: wall, radius: 0.1, fields: {push: {type: vector, scratch: true}}, pair: i.push += r}
step:
  - rates
  - each: |
      let total = i.acceleration + i.push
      i.velocity += dt * total
)"});
  const bool is_warned =
      scene.warnings.find("by way of 'push', so the force on 'tank' lacks") != std::string::npos;
  CHECK(is_warned == (*load != 0));
}

TEST_CASE("A step that shrinks without end is warned of, once") {
  LoggedScene scene;
  sphagnum::Simulation simulation = load_with(scene, row_of_four("runaway", "u: 10"), {R"(
scheme: runaway
fields: {u: {}}
step: [each: i.u = 10 * i.u]
time_step: 1 / max(i.u)
)"});
  for (int step = 0; step < 12; ++step) simulation.step();
  CHECK_THAT(scene.warnings, says("The run has probably blown up"));
  CHECK(std::ranges::count(scene.warnings, '\n') == 1);
}

TEST_CASE("A mistake in a scheme file is named at its place") {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"step: [§eech: i.u = 1]", "did you mean 'each'"},
      {"step: [each: i.§v = 1]", "'v'"},
      {"step: [each: i.u = §speed]", "'speed'"},
      {"step: [§rate]", "did you mean 'rates'"},
      {"step: [each_field: i.§start = i.value]", "declared under 'copies'"},
      {"step: [§forces]", "has terms named 'forces'"},
      {"step: [{rates: others, at: §2}]", "from 0 to 1"},
      {"step: [set: {§total: 1}]", "no variable 'total'"},
      {"variables: {§dt: 0}\nstep: [rates]", "has a meaning already"},
      {"step: [repeat: {do: [rates], at_most: 5, until: i.u §< 1}]", "the same for all particles"},
      {"step: [each_field: i.§rate = 0]", "read-only"},
      {"extends: §wscph\nstep: [rates]", "did you mean 'wcsph'"},
      {"extends: integrate\nwithout: §gravty\nstep: [rates]", "did you mean 'gravity'"},
      {"define: [support: §0]\nstep: [rates]", "above zero"}};
  for (const auto& [lines, cause] : mistakes)
    check_plugin_refusal(row_of_four("own"), "scheme: own\nfields: {u: {rate: w}}\ntime_step: 1\n" + lines,
                         cause);
}
