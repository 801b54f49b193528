// Bodies far lighter than the fluid, against the balance of energy.
#include <fmt/format.h>

#include "support/logged_scene.hpp"
#include "written_run.hpp"

using namespace sphagnum;

namespace {

/// A body that hits still water at 5 m/s. In 3-D the tank is periodic along y.
std::string slam(const std::string& shape, double density, const std::string& walls, int dimensions = 2) {
  return fmt::format(R"(
dimensions: {0}
spacing: 0.04
gravity: [0, {1}-9.81]
end_time: 0.03
{2}
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [0, {1}0], max: [0.8, {3}0.32]}}]}}
  tank: {{kind: wall, fill: [tank: {{min: [0, {1}0], max: [0.8, {3}0.8]}}]}}
  float: {{kind: body, density: {4}, fill: [{5}], initial: {{velocity: [0, {1}-5]}}}}
stages:
  - wcsph: {{sound_speed: 50, walls: {6}}}
  - artificial_viscosity
  - density_diffusion
  - totals: {{name: float, of: float, every: step}}
  - totals: {{name: water, of: water, every: step}}
)",
                     dimensions, dimensions == 3 ? "0, " : "",
                     dimensions == 3 ? "periodic: {y: [0, 0.32]}" : "", dimensions == 3 ? "0.32, " : "",
                     density, shape, walls);
}

constexpr const char* slab = "box: {min: [0.2, 0.4], max: [0.6, 0.52]}";

/// The most by which the energy of body and water ever exceeds its start, as a share of the body's kinetic
/// one.
double greatest_gain(const WrittenRun& run) {
  Numbers energies(run.column("float", "time").size());
  for (const char* group : {"float", "water"}) {
    for (const char* kind : {"kinetic_energy", "potential_energy"})
      std::ranges::transform(energies, run.column(group, kind), energies.begin(), std::plus());
  }
  return (std::ranges::max(energies) - energies[0]) / run.column("float", "kinetic_energy")[0];
}

}  // namespace

TEST_CASE("A light body that slams into water adds no energy") {
  const std::string walls = GENERATE("extrapolated", "dynamic");
  for (const auto& [shape, density, dimensions] :
       {std::tuple{slab, 100.0, 2},
        {"sphere: {center: [0.4, 0.56], radius: 0.16}", 30.0, 2},
        {"box: {min: [0.2, 0.04, 0.4], max: [0.6, 0.28, 0.48]}", 100.0, 3}}) {
    CAPTURE(walls, shape);
    const WrittenRun run(slam(shape, density, walls, dimensions));
    // The water's own compression, which is not counted, swings by some of this.
    CHECK(greatest_gain(run) < 0.01);
    const Numbers momenta = run.column("float", dimensions == 2 ? "momentum_y" : "momentum_z");
    CHECK(momenta.back() > momenta[0] / 2);
    CHECK(std::ranges::max(momenta) < -momenta[0]);
  }
}

TEST_CASE("Only a light body shortens the step, by the root of its mass over its skin's") {
  const auto first_step = [](double density) {
    Simulation simulation = load_scene(slam(slab, density, "extrapolated"));
    simulation.step();
    return simulation.time();
  };
  const double acoustic = 0.2 * 0.06 / 50;
  CHECK(first_step(300) == Approx(acoustic));
  CHECK(first_step(25) == Approx(first_step(100) / 2));
  // A turn decides. The skin has 1.2 kg at each of 26 faces, and the squares of their arms add up to 0.4968
  // m2.
  const double inertia = 4.8 * (0.4 * 0.4 + 0.12 * 0.12) / 12;
  CHECK(first_step(100) == Approx(acoustic * std::sqrt(inertia / (1.2 * 0.4968))).epsilon(1e-3));
}

TEST_CASE(
    "A heavy body with the inertia of a light one is warned of, with a step at which it comes to rest") {
  const auto plank = [](double inertia, double cfl) {
    return fmt::format(R"(
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 0.2
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [0, 0], max: [0.6, 0.14]}}]}}
  tank: {{kind: wall, fill: [tank: {{min: [0, 0], max: [0.6, 0.3]}}]}}
  plank: {{kind: body, density: 500, inertia: {}, fill: [box: {{min: [0.1, 0.1], max: [0.5, 0.18]}}], initial: {{angular_velocity: 0.1}}}}
stages: [wcsph: {{sound_speed: 30, cfl: {}}}, artificial_viscosity, density_diffusion, totals: {{name: plank, of: plank, every: step}}]
)",
                       inertia, cfl);
  };
  LoggedScene scene;
  scene.load(plank(0.15, 0.2));
  CHECK(scene.warnings.empty());
  scene.load(plank(0.01, 0.2));
  // 32 kg of water in its place have 0.444 kg m2.
  REQUIRE_THAT(scene.warnings, says("only 2.3 % of the inertia"));
  const double cfl = std::stod(scene.warnings.substr(scene.warnings.find("'cfl' is ") + 9));
  const WrittenRun run(plank(0.01, cfl));
  CHECK(std::ranges::max(run.column("plank", "kinetic_energy")) < 0.01);
}

TEST_CASE("A light plate creeps through a very viscous fluid, and does not shake") {
  const WrittenRun run(R"(
dimensions: 2
spacing: 0.04
end_time: 0.002
groups:
  honey: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.8, 0.48]}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [0.8, 0.48], open: []}]}
  plate: {kind: body, density: 100, fill: [box: {min: [0.2, 0.2], max: [0.6, 0.24]}], initial: {velocity: [0.1, 0.1]}}
stages:
  - wcsph: {sound_speed: 30}
  - viscosity: {kinematic: 5}
  - totals: {name: plate, of: plate, every: step}
)");
  const Numbers energies = run.column("plate", "kinetic_energy");
  CHECK(std::ranges::max(energies) == energies[0]);
  CHECK(energies.back() < 0.01 * energies[0]);
}
