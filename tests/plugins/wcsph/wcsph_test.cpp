// The solver against hydrostatics, conservation laws and analytic solutions.
#include <fmt/format.h>

#include <numbers>
#include <numeric>

#include "support/numbers.hpp"
#include "support/scenes.hpp"

using namespace sphagnum;

namespace {

constexpr double gravity = 9.81;

double mean_of(const Numbers& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

Numbers coordinates(const Group& group, std::size_t axis) {
  return component_of(by_id(group, "position"), axis, static_cast<std::size_t>(group.dimensions()));
}

double greatest_speed(const Group& group) {
  const Numbers velocities = group.field("velocity").read();
  return largest_difference(velocities, Numbers(velocities.size()));
}

/// How far the farthest particle is behind a face of the 2-D box from the origin to (`width`, `height`).
double depth_in_walls(const Group& water, double width, double height) {
  const auto [left, right] = std::ranges::minmax(coordinates(water, 0));
  const auto [bottom, top] = std::ranges::minmax(coordinates(water, 1));
  return std::max({-left, right - width, -bottom, top - height});
}

/// Runs on to the end, and returns the mean over the last second of the pressure at `depth` below `level`. It
/// comes from the particles within a spacing of that depth, each continued hydrostatically.
double settled_pressure(Simulation& simulation, double level, double depth) {
  const Group& water = simulation.group("water");
  Numbers samples;
  while (simulation.step()) {
    if (simulation.time() < simulation.world().end_time - 1 || simulation.steps() % 20 != 0) continue;
    const Numbers heights = coordinates(water, simulation.world().axes() - 1);
    const Numbers pressures = by_id(water, "pressure");
    for (std::size_t k = 0; k < heights.size(); ++k) {
      const double above = heights[k] - (level - depth);
      if (std::abs(above) < *simulation.world().spacing)
        samples.push_back(pressures[k] + 1000 * gravity * above);
    }
  }
  return mean_of(samples);
}

/// A 2-D tank with a corner at (`east`, `north`), and water that sloshes in it.
constexpr const char* sloshing = R"(
parameters: {east: 0, north: 0}
dimensions: 2
spacing: 0.01
gravity: [0, -9.81]
end_time: 0.1
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [east, north], max: [east + 0.1, north + 0.1]}]}
  tank: {kind: wall, fill: [tank: {min: [east, north], max: [east + 0.2, north + 0.2]}]}
stages:
  - wcsph: {sound_speed: 15}
  - artificial_viscosity: {alpha: 0.1}
  - density_diffusion
)";

}  // namespace

TEST_CASE("The dam break keeps its mass, gains no energy, stays behind Ritter's front and in its tank") {
  const TemporaryFolder folder;
  const std::string scene = GENERATE("scenes/bench/dam_break_2d.yaml", "scenes/dam_break_2d.yaml");
  CAPTURE(scene);
  Simulation simulation(test_plugins(), project_file(scene),
                        {.device = test_device(), .output_folder = folder.path()});
  constexpr double width = 0.05715;
  double deepest = 0;
  while (simulation.step()) {
    if (simulation.steps() % 10 == 0)
      deepest = std::max(deepest, depth_in_walls(simulation.group("water"), 16 * width, 1e9));
  }
  simulation.finish();
  CHECK(deepest < width / 30);
  auto table = read_table(folder / "totals.csv");
  REQUIRE(table["time"].size() == 91);
  const double mass = 1000 * 2 * width * width;
  const double energy = mass * gravity * width;
  const double front_speed = 2 * std::sqrt(gravity * 2 * width);
  CHECK(table["potential_energy"][0] == Approx(energy));
  for (std::size_t row = 0; row < table["time"].size(); ++row) {
    CAPTURE(table["time"][row]);
    CHECK(table["mass"][row] == Approx(mass));
    // The compressed water starts with a little elastic energy too, which only flow's table has.
    const double released =
        table.contains("internal_energy") ? table["internal_energy"][0] - table["internal_energy"][row] : 0;
    CHECK(table["kinetic_energy"][row] + table["potential_energy"][row] - released < 1.001 * energy);
    CHECK(table["max_x"][row] < width + front_speed * table["time"][row]);
  }
  // It does flow: the front has more than half of Ritter's mean speed.
  CHECK(table["max_x"].back() > width + 0.5 * front_speed * 0.45);
}

TEST_CASE("Two particles beside a sliding wall have the rates that the papers give") {
  Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 1
precision: double
gravity: [0, -10]
groups:
  water:
    kind: fluid
    density: 1000
    fill: [box: {min: [0, 0], max: [1, 1]}, box: {min: [0, 2], max: [1, 3]}]
    initial: {density: 1011 - 2 * y, velocity: [3, 0.5 - y]}
  lid: {kind: wall, fill: [box: {min: [0, 4], max: [1, 5]}], initial: {velocity: [5, 0]}}
stages:
  - wcsph: {sound_speed: 100}
  - artificial_viscosity: {alpha: 0.3}
  - density_diffusion: {delta: 0.2}
  - vtk: {fields: no_slip_velocity}
)");
  simulation.run();
  const auto tait = [](double density) { return 1e7 / 7 * (std::pow(density / 1000, 7) - 1); };
  // The lower particle meets only the upper one: 2 m above it, 4 kg/m3 lighter, and approaching at 2 m/s.
  const double h = 1.5;
  const double q = 2 / h;
  const double gradient = 7 / (4 * std::numbers::pi * h * h * h) * 5 * q * std::pow(1 - q / 2, 3);
  const double viscosity = 0.3 * 100 * (h * 2 * 2 / (4 + 0.01 * h * h)) / 1008;
  const double excess = -4 + 1000 * 10 * 2 / 1e4;
  const Group& water = simulation.group("water");
  CHECK(
      by_id(water, "acceleration")[1] ==
      Approx(-10 - 1000 * ((tait(1010) + tait(1006)) / (1010 * 1006) + viscosity) * gradient).epsilon(1e-10));
  CHECK(by_id(water, "density_rate")[0] ==
        Approx((1010 * 2 + 2 * 0.2 * h * 100 * excess / 2) * gradient * 1000 / 1006).epsilon(1e-10));
  // So does the lid, 2 m above that one.
  const Group& lid = simulation.group("lid");
  const double pressure = tait(1006) - 1006 * 10 * 2;
  CHECK(by_id(lid, "pressure")[0] == Approx(pressure).epsilon(1e-10));
  CHECK(tait(by_id(lid, "density")[0]) == Approx(pressure).epsilon(1e-10));
  CHECK(largest_difference(by_id(lid, "no_slip_velocity"), {7, 2}) < 1e-10);
}

TEST_CASE("Pair forces conserve momentum and angular momentum") {
  const CodeForm form = BOTH_FORMS();
  Simulation simulation = load_scene(R"(
dimensions: 3
spacing: 0.02
end_time: 0.05
groups:
  water: {kind: fluid, density: 1000, fill: [sphere: {center: [0, 0, 0], radius: 0.06}], initial: {velocity: [1, 5 * z, 0]}}
  oil: {kind: fluid, density: 800, fill: [sphere: {center: [0.13, 0.03, 0.01], radius: 0.05}], initial: {velocity: [-1, 0, 0.2]}}
stages:
  - wcsph: {sound_speed: 20}
  - artificial_viscosity: {alpha: 0.1}
  - density_diffusion
)",
                                     {}, form);
  const auto momenta = [](const Groups& groups) {
    Numbers sums(6);
    for (const Group* group : groups) {
      const Numbers masses = group->field("mass").read();
      const Numbers places = group->position().read();
      const Numbers speeds = group->field("velocity").read();
      for (std::size_t k = 0; k < places.size(); ++k) {
        const std::size_t next = k / 3 * 3 + (k + 1) % 3;
        sums[k % 3] += masses[k / 3] * speeds[k];
        sums[3 + k % 3] += masses[k / 3] * (places[k] * speeds[next] - places[next] * speeds[k]) / 0.1;
      }
    }
    return sums;
  };
  const Numbers before = momenta(simulation.groups());
  const Numbers of_oil = momenta({&simulation.group("oil")});
  simulation.run();
  const double exchanged = largest_difference(momenta({&simulation.group("oil")}), of_oil);
  CHECK(exchanged > 0.1);
  CHECK(largest_difference(momenta(simulation.groups()), before) < 1e-5 * exchanged);
}

TEST_CASE("A temperature wave decays at the analytic rate") {
  Simulation simulation(test_plugins(), project_file("scenes/cooling_wave.yaml"), {.device = test_device()});
  simulation.run();
  const Group& water = simulation.group("water");
  Numbers modes = by_id(water, "temperature");
  const Numbers x = coordinates(water, 0);
  CHECK(mean_of(modes) == Approx(300).epsilon(1e-6));
  for (std::size_t k = 0; k < modes.size(); ++k)
    modes[k] = 2 * (modes[k] - 300) * std::sin(2 * std::numbers::pi * x[k]);
  CHECK(mean_of(modes) ==
        Approx(10 * std::exp(-4 * std::numbers::pi * std::numbers::pi * 0.01 * 2)).epsilon(0.02));
}

TEST_CASE("Still water around a fixed disc stays still, with either kind of wall") {
  const std::string walls = GENERATE("extrapolated", "dynamic");
  CAPTURE(walls);
  Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 3
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.5, 0.5]}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [0.5, 0.6]}]}
  disc: {kind: wall, fill: [sphere: {center: [0.25, 0.3], radius: 0.08}]}
stages:
  - artificial_viscosity: {alpha: 0.05}
  - density_diffusion
  - wcsph: {sound_speed: 25, walls: )" +
                                     walls + "}");
  const Group& water = simulation.group("water");
  CHECK(water.size() + simulation.group("disc").size() == 625);
  const double center = mean_of(coordinates(water, 1));
  CHECK(settled_pressure(simulation, 0.5, 0.4) == Approx(3924).epsilon(0.02));
  CHECK(mean_of(coordinates(water, 1)) == Approx(center).margin(0.005));
  CHECK(std::ranges::max(coordinates(water, 1)) == Approx(0.49).margin(0.01));
  CHECK(greatest_speed(water) < 0.02 * std::sqrt(gravity * 0.5));
}

// Equal masses on an even lattice raise the pressure by the fraction 2 g depth / c^2: here 0.9 %.
TEST_CASE("Water in a chamfered 3-D tank keeps its level and pressure for ten seconds") {
  Simulation simulation = load_scene(R"(
dimensions: 3
spacing: 0.02
gravity: [0, 0, -9.81]
end_time: 10
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0, 0], max: [0.12, 0.12, 0.5]}]}
  tank:
    kind: wall
    fill:
      - tank: {min: [0, 0, 0], max: [0.12, 0.12, 0.56]}
      - cylinder: {from: [0, 0.06, 0], to: [0.035, 0.06, 0.035], radius: 0.08}
stages:
  - wcsph: {sound_speed: 30}
  - artificial_viscosity: {alpha: 0.05}
  - density_diffusion
)");
  CHECK(settled_pressure(simulation, 0.5, 0.4) == Approx(3924).epsilon(0.02));
  // The top layer had 36 particles.
  Numbers heights = coordinates(simulation.group("water"), 2);
  std::ranges::sort(heights);
  CHECK(mean_of({heights.end() - 36, heights.end()}) == Approx(0.49).margin(0.01));
}

TEST_CASE("No water leaks from a closed box") {
  const std::string walls = GENERATE("extrapolated", "dynamic");
  const double spacing = GENERATE(0.05, 0.04, 0.025);
  CAPTURE(walls, spacing);
  Simulation simulation = load_scene(fmt::format(R"(
dimensions: 2
spacing: {}
gravity: [0, -9.81]
end_time: 5
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [0, 0], max: [0.4, 0.4]}}]}}
  box: {{kind: wall, fill: [tank: {{min: [0, 0], max: [1, 0.6], open: []}}]}}
stages:
  - wcsph: {{sound_speed: 30, walls: {}}}
  - artificial_viscosity: {{alpha: 0.02}}
  - density_diffusion
)",
                                                 spacing, walls));
  double deepest = 0;
  while (simulation.step()) {
    if (simulation.steps() % 20 == 0)
      deepest = std::max(deepest, depth_in_walls(simulation.group("water"), 1, 0.6));
  }
  CHECK(deepest < spacing);
}

TEST_CASE("Each body of fluid starts hydrostatic from its own top, unless the scene says otherwise") {
  Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 0.1
gravity: [0, -10]
groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [0.1, 0.2]}  # Beneath the oil.
      - box: {min: [1, 5], max: [1.1, 5.2]}  # A drop.
      - box: {min: [2, 0], max: [2.1, 0.3]}  # A column, and a puddle that it feeds.
      - box: {min: [2.1, 0], max: [2.3, 0.1]}
  oil: {kind: fluid, density: 800, fill: [box: {min: [0, 0.2], max: [0.1, 0.4]}]}
  given: {kind: fluid, density: 1000, fill: [box: {min: [4, 0], max: [4.1, 0.2]}], initial: {pressure: 1000 * y}}
  dense: {kind: fluid, density: 1000, fill: [box: {min: [6, 0], max: [6.1, 0.1]}], initial: {density: 1010}}
stages: [wcsph: {sound_speed: 10}]
)");
  simulation.run();
  const auto error_in = [&](const char* group, const Numbers& expected) {
    return largest_difference(by_id(simulation.group(group), "pressure"), expected);
  };
  CHECK(error_in("water", {3100, 2100, 1500, 500, 2500, 1500, 500, 2500, 2500}) < 0.1);
  CHECK(error_in("oil", {1200, 400}) < 0.1);
  CHECK(error_in("given", {50, 150}) < 0.1);
  CHECK(error_in("dense", {1e5 / 7 * (std::pow(1.01, 7) - 1)}) < 0.1);
}

TEST_CASE("A tank at map coordinates behaves as one at the origin") {
  Simulation home = load_scene(sloshing);
  Simulation away =
      load_scene(sloshing, {}, CodeForm::automatic, {.parameters = {{"east", "5e5"}, {"north", "5e6"}}});
  home.run();
  away.run();
  CHECK(away.group("tank").size() == home.group("tank").size());
  Numbers positions = by_id(away.group("water"), "position");
  for (std::size_t k = 0; k < positions.size(); ++k)
    positions[k] += away.world().origin.at(k % 2) - (k % 2 == 0 ? 5e5 : 5e6);
  CHECK(largest_difference(positions, by_id(home.group("water"), "position")) < 1e-3 * 0.01);
  CHECK(largest_difference(by_id(away.group("water"), "pressure"), by_id(home.group("water"), "pressure")) <
        1e-3 * 981);
}

TEST_CASE("Simulations in one process do not disturb each other, and leave nothing behind") {
  const auto run_alone = [] {
    Simulation simulation = load_scene(sloshing);
    for (int step = 0; step < 30; ++step) simulation.step();
    return by_id(simulation.group("water"), "velocity");
  };
  const Numbers alone = run_alone();
  Simulation first = load_scene(sloshing);
  Simulation second = load_scene(sloshing);
  for (int step = 0; step < 30; ++step) {
    first.step();
    second.step();
  }
  CHECK(by_id(first.group("water"), "velocity") == alone);
  CHECK(by_id(second.group("water"), "velocity") == alone);
  REQUIRE(run_alone() == alone);
  const std::size_t bytes = test_device().peak_bytes();
  const std::size_t programs = test_device().programs_built();
  for (int run = 0; run < 100; ++run) REQUIRE(run_alone() == alone);
  CHECK(test_device().peak_bytes() == bytes);
  CHECK(test_device().programs_built() == programs);
}

TEST_CASE("Verlet follows a free fall exactly, evaluates once a step, and keeps to its limits") {
  const double pull = GENERATE(10.0, 1e4);
  Simulation simulation = load_scene(fmt::format(R"(
dimensions: 2
spacing: 0.1
precision: double
gravity: [0, -{}]
end_time: 0.1
groups: {{drop: {{kind: fluid, density: 1000, fill: [box: {{min: [0, 0], max: [0.1, 0.1]}}], initial: {{velocity: [3, 0]}}}}}}
stages: [wcsph: {{sound_speed: 10}}]
)",
                                                 pull));
  REQUIRE(simulation.step());
  CHECK(simulation.time() == Approx(std::min(0.2 * 0.15 / 13, 0.25 * std::sqrt(0.15 / pull))));
  simulation.run();
  CHECK(largest_difference(by_id(simulation.group("drop"), "position"), {0.35, 0.05 - pull / 200}) < 1e-12);
  CHECK(simulation.statistics().rate_evaluations == static_cast<std::size_t>(simulation.steps()) + 1);
}

TEST_CASE("A plugin's own pressure is kept, and its impossible time step is named") {
  Simulation simulation =
      load_scene(R"(
dimensions: 2
spacing: 0.1
end_time: 1
groups: {drop: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.1, 0.1]}]}}
stages: [wcsph: {sound_speed: 10}, gas: {}]
)",
                 {"{name: gas, before: i.pressure = 2 * i.density, time_step: 0.004 - 1000 * t^2}"});
  CHECK_THROWS_WITH(simulation.step(), says("'time_step' of 'gas' (term0.yaml:1:"));
  CHECK(simulation.group("drop").field("pressure").read() == Numbers{2000});
}

TEST_CASE("A plugin can derive a wall's fields in place of the scheme, and read analysis at the start") {
  Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 0.1
gravity: [0, -10]
groups:
  drop: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.2, 0.1]}], initial: {velocity: [3, 0]}}
  floor: {kind: wall, fill: [box: {min: [0, -0.1], max: [0.1, 0]}]}
stages: [wcsph: {sound_speed: 10}, own_wall: {}, neighbors: {count: near}, reader: {}]
)",
                                     {R"(
name: own_wall
groups: wall
from: fluid
before: i.pressure = 777
pair: |
  i.pressure += 1
  i.no_slip_velocity -= j.velocity / 2
  i.acceleration += r
)",
                                      R"(
name: reader
fields: {at_start: {}, slip: {scratch: true}, density: {unit: kg/m^3}}
from: wall
start: i.at_start = i.near
pair: "i.slip += dimensions == 3 ? j.no_slip_velocity.z : j.no_slip_velocity.x"
)"});
  simulation.run();
  CHECK(simulation.group("floor").field("pressure").read() == Numbers{779});
  CHECK(simulation.group("floor").field("acceleration").read() == Numbers{0, 0});
  CHECK(simulation.group("drop").field("slip").read() == Numbers{-3, -3});
  CHECK(simulation.group("drop").field("at_start").read() == Numbers{1, 1});
}

TEST_CASE("With no scheme a fluid is hydrostatic too, and a pass may derive its density") {
  const std::string scene = R"(
dimensions: 2
spacing: 0.1
gravity: [0, -10]
groups: {column: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.1, 0.2]}]}}
stages: [derive: {}]
)";
  Simulation simulation = load_scene(scene, {"{name: derive, before: i.density = i.pressure / 2}"});
  simulation.run();
  CHECK(largest_difference(by_id(simulation.group("column"), "density"), {750, 250}) < 1e-3);
  CHECK_THROWS_WITH(load_scene(scene, {"name: derive\nbefore: |\n  i.velocity.x = 1\n  i.velocity.y += 1"}),
                    says("an earlier evaluation"));
}

TEST_CASE("A standing wave has the period of linear theory, and less damping at finer spacing") {
  // Length 2 m in 1 m of water: omega^2 = g k tanh(k depth).
  const double period =
      2 * std::numbers::pi / std::sqrt(gravity * std::numbers::pi * std::tanh(std::numbers::pi));
  Numbers energy_left;
  for (const double spacing : {1.0 / 14, 1.0 / 20, 1.0 / 28}) {
    CAPTURE(spacing);
    Simulation simulation = load_scene(fmt::format(R"(
dimensions: 2
spacing: {}
gravity: [0, -9.81]
end_time: 11.5
periodic: {{x: [0, 2]}}
groups:
  water:
    kind: fluid
    density: 1000
    fill: [box: {{min: [0, 0], max: [2, 1]}}]
    initial: {{velocity: [-0.02 * cosh(pi * y) * sin(pi * x), 0.02 * sinh(pi * y) * cos(pi * x)]}}
  floor: {{kind: wall, fill: [tank: {{min: [0, 0], max: [2, 1]}}]}}
stages: [wcsph: {{sound_speed: 30}}, artificial_viscosity, density_diffusion]
)",
                                                   spacing));
    const Group& water = simulation.group("water");
    const Numbers mode = by_id(water, "velocity");
    Numbers crossings;
    double last = 1;
    double last_peak = 0;
    while (simulation.step()) {
      if (simulation.steps() % 10 != 0) continue;
      const Numbers velocities = by_id(water, "velocity");
      const double amplitude = std::inner_product(mode.begin(), mode.end(), velocities.begin(), 0.0) /
                               std::inner_product(mode.begin(), mode.end(), mode.begin(), 0.0);
      if (last > 0 && amplitude <= 0) crossings.push_back(simulation.time());
      if (simulation.time() > 9 * period) last_peak = std::max(last_peak, amplitude);
      last = amplitude;
    }
    REQUIRE(crossings.size() >= 10);
    CHECK((crossings[9] - crossings[0]) / 9 == Approx(period).epsilon(0.02));
    energy_left.push_back(last_peak * last_peak);
  }
  CAPTURE(energy_left);
  CHECK(std::ranges::is_sorted(energy_left));
  CHECK(energy_left.back() < 1);
}
