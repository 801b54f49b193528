// Term files, built in and from scenes/, against exact solutions.
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "support/scenes.hpp"

namespace {

using std::numbers::pi;

std::string example(const char* name) { return sphagnum::read_file(project_file("scenes") / name); }

/// Three particles of mass 1 along x, at 0.5, 1.5 and 2.5, beside a wall that no force may try to move.
std::string beads(const std::string& stage, const std::string& velocity, double end_time) {
  return fmt::format(R"(
dimensions: 2
spacing: 1
end_time: {}
groups:
  beads: {{kind: points, fill: [box: {{min: [0, -0.5], max: [3, 0.5]}}], initial: {{velocity: {}}}}}
  wall: {{kind: wall, fill: [box: {{min: [0, 9], max: [1, 10]}}]}}
stages:
  - integrate: {{time_step: 2e-3}}
  - {})",
                     end_time, velocity, stage);
}

}  // namespace

TEST_CASE("A potential of -1/r gives Kepler's orbits") {
  // Circles, each with the angular speed r^-1.5. The innermost closes once.
  const double period = 2 * pi * std::pow(0.5, 1.5);
  auto simulation = load_scene(beads("body_force: {potential: -1 / sqrt(x^2 + y^2)}", "[0, x^-0.5]", period),
                               {}, BOTH_FORMS());
  simulation.run();
  const std::vector<double> places = by_id(simulation.group("beads"), "position");
  for (std::size_t k = 0; k < 3; ++k) {
    const double radius = 0.5 + static_cast<double>(k);
    const double angle = period * std::pow(radius, -1.5);
    // The scheme's velocity lags by half a step, which moves an orbit by about a step's travel.
    const double step_travel = 2e-3 / std::sqrt(radius);
    CHECK(places[2 * k] == Approx(radius * std::cos(angle)).margin(2 * step_travel));
    CHECK(places[2 * k + 1] == Approx(radius * std::sin(angle)).margin(2 * step_travel));
  }
}

TEST_CASE("An acceleration may vary in space and time, and adds to a potential's") {
  auto simulation =
      load_scene(beads("body_force: {acceleration: [-4 * x, cos(t)], potential: 3 * y}", "[0, 0]", pi / 2));
  simulation.run();
  const std::vector<double> places = by_id(simulation.group("beads"), "position");
  for (std::size_t k = 0; k < 3; ++k) {
    CHECK(places[2 * k] == Approx(-0.5 - static_cast<double>(k)).epsilon(1e-4));
    CHECK(places[2 * k + 1] == Approx(1 - 1.5 * pi * pi / 4).epsilon(2e-3));
  }
}

TEST_CASE("A body force must be given") {
  CHECK_THROWS_WITH(
      load_scene(beads("body_force", "[0, 0]", 1)),
      says("scene.yaml:10:5: the stage 'body_force' needs the key 'acceleration' or 'potential'"));
  CHECK_THROWS_WITH(load_scene(beads("body_force: {potential: q}", "[0, 0]", 1)),
                    says("scene.yaml:10:29: unknown name 'q'"));
  CHECK_THROWS_WITH(
      load_scene("{dimensions: 2, groups: {a: {kind: points}}, stages: [body_force: {potential: x}]}"),
      says("add a scheme"));
  CHECK_NOTHROW(load_scene(beads("body_force: {acceleration: 0}", "[0, 0]", 1)));
}

TEST_CASE("Soft spheres have Hertz's contact time, and their restitution at any speed") {
  const double restitution = GENERATE(1.0, 0.5);
  // Two pairs that just touch, and close at 1 and at 0.1 m/s.
  auto simulation = load_scene(fmt::format(R"(
dimensions: 3
spacing: 0.01
end_time: 1e-3
groups:
  grains:
    kind: points
    density: 2500 * pi / 6
    fill:
      - box: {{min: [-0.01, 0, 0], max: [0.01, 0.01, 0.01]}}
      - box: {{min: [-0.01, 0.1, 0], max: [0.01, 0.11, 0.01]}}
    initial: {{velocity: ['-sign(x) * (y < 0.05 ? 0.5 : 0.05)', 0, 0]}}
stages:
  - integrate: {{time_step: 1e-6}}
  - soft_spheres: {{diameter: 0.01, young_modulus: 1e8, poisson_ratio: 0.25, restitution: {}}})",
                                           restitution),
                               {example("soft_spheres.yaml")});
  std::array<double, 2> parted_at{};
  while (simulation.step()) {
    const std::vector<double> places = by_id(simulation.group("grains"), "position");
    for (std::size_t pair = 0; pair < 2; ++pair) {
      if (places[6 * pair + 3] - places[6 * pair] < 0.01) parted_at.at(pair) = simulation.time();
    }
  }
  const std::vector<double> velocities = by_id(simulation.group("grains"), "velocity");
  const double reduced_mass = 2500 * pi / 6 * 1e-6 / 2;
  const double modulus = 1e8 / (2 * (1 - 0.25 * 0.25));
  for (std::size_t pair = 0; pair < 2; ++pair) {
    const double speed = pair == 0 ? 1 : 0.1;
    CHECK(velocities[6 * pair + 3] - velocities[6 * pair] == Approx(restitution * speed).epsilon(0.005));
    CHECK(velocities[6 * pair + 3] + velocities[6 * pair] == Approx(0).margin(1e-6));
    const double hertz = 2.868 * std::pow(std::pow(reduced_mass / modulus, 2) / (0.0025 * speed), 0.2);
    if (restitution == 1) CHECK(parted_at.at(pair) == Approx(hertz).epsilon(0.005));
  }
}

TEST_CASE("A wave of heat decays as it should, and its buoyancy with it") {
  // Under `integrate` there is no pressure, so each particle falls freely, less its buoyancy.
  auto simulation = load_scene(R"(
dimensions: 2
spacing: 0.02
gravity: [0, -0.001]
end_time: 1
periodic: {x: [0, 1], y: [0, 0.2]}
groups:
  water:
    kind: fluid
    density: 1000
    fill: [box: {min: [0, 0], max: [1, 0.2]}]
    initial: {temperature: 300 + 10 * sin(2 * pi * x)}
stages:
  - integrate: {time_step: 0.002}
  - heat_conduction: {diffusivity: 0.01, radius: 0.06}
  - buoyancy: {expansion: 0.05, reference: 300})",
                               {example("heat_conduction.yaml"), example("buoyancy.yaml")});
  simulation.run();
  const sphagnum::Group& water = simulation.group("water");
  const std::vector<double> places = by_id(water, "position");
  const std::vector<double> temperatures = by_id(water, "temperature");
  const std::vector<double> velocities = by_id(water, "velocity");
  const double decay = 4 * pi * pi * 0.01;
  for (std::size_t k = 0; k < water.size(); k += 7) {
    const double warmth = 10 * std::sin(2 * pi * places[2 * k]);
    CHECK(temperatures[k] == Approx(300 + warmth * std::exp(-decay)).epsilon(0).margin(0.05));
    CHECK(velocities[2 * k + 1] ==
          Approx(0.001 * (0.05 * warmth * (1 - std::exp(-decay)) / decay - 1)).margin(2e-6));
  }
}

TEST_CASE("A user's copy of a built-in term is the same code, and gives the same bits") {
  const auto renamed = [](std::string text) {
    const std::string name = "artificial_viscosity";
    for (std::size_t at = 0; (at = text.find(name)) != std::string::npos;)
      text.replace(at, name.size(), "my_damping");
    return text;
  };
  const std::string scene = sphagnum::read_file(project_file("tests/regression/dam_break_2d.yaml"));
  const TemporaryFolder folder;
  folder.write("copy.yaml",
               renamed(sphagnum::read_file(project_file("plugins/physics/artificial_viscosity.yaml"))));
  sphagnum::Simulation built_in = load_scene(scene);
  sphagnum::Simulation copy(test_plugins(),
                            folder.write("scene.yaml", renamed(scene) + "plugins: [copy.yaml]\n"),
                            {.device = test_device()});
  CHECK_THAT(copy.summary(), says("my_damping"));
  CHECK(copy.generated_code() == renamed(built_in.generated_code()));
  built_in.run();
  copy.run();
  for (const char* field : {"position", "velocity", "density"})
    CHECK(by_id(copy.group("water"), field) == by_id(built_in.group("water"), field));
}
