// Viscous flows against their exact solutions.
#include <fmt/format.h>

#include <numbers>

#include "flows.hpp"
#include "support/refusals.hpp"

using namespace sphagnum;

namespace {

/// Between plates 1 m apart, from rest, with a viscosity of 0.1 m2/s. `peak` is that of the parabola.
double starting_flow(double peak, double plate_speed, double time, double y) {
  double speed = 4 * peak * y * (1 - y) + plate_speed * y;
  for (int n = 1; n < 60; ++n) {
    const double k = n * std::numbers::pi;
    const double size = n % 2 == 1 ? 32 * peak / (k * k * k) + 2 * plate_speed / k : -2 * plate_speed / k;
    speed -= size * std::sin(k * y) * std::exp(-0.1 * k * k * time);
  }
  return speed;
}

}  // namespace

TEST_CASE("Poiseuille and Couette flow start as theory says, with each kind of wall") {
  const bool is_couette = GENERATE(false, true);
  const auto options =
      GENERATE_COPY(as<std::optional<std::string>>{}, under_flow, is_couette ? ", walls: dynamic" : "");
  CAPTURE(options.value_or("flow"));
  Simulation simulation = is_couette
                              ? validation_scene("channel", {{"force", "0"}, {"plate_speed", "1"}}, options)
                              : validation_scene("channel", {}, options);
  for (const double time : {0.25, 1.0, 5.0}) {
    CAPTURE(is_couette, time);
    run_until(simulation, time);
    CHECK(profile_error(simulation.group("fluid"), [&](double y) {
            return starting_flow(is_couette ? 0 : 1, is_couette ? 1 : 0, simulation.time(), y);
          }) < 0.02);
  }
}

TEST_CASE("A power-law channel has the profile of theory") {
  Simulation simulation = validation_scene(
      "channel", {{"force", "0.75"}, {"kinematic", "0.15"}, {"flow_index", "0.5"}, {"duration", "16"}},
      GENERATE(under_flow, ""));
  simulation.run();
  // The shear rate is (0.75 s / 0.15)^2 at the distance s from the middle.
  const auto exact = [](double y) { return 25 * (0.125 - std::pow(std::abs(y - 0.5), 3)) / 3; };
  CHECK(profile_error(simulation.group("fluid"), exact) < 0.05 * exact(0.5));
}

TEST_CASE("A Bingham channel has the plug and the profile of theory") {
  Simulation simulation = validation_scene(
      "channel", {{"force", "2"}, {"yield_stress", "400"}, {"duration", "6"}}, GENERATE(under_flow, ""));
  simulation.run();
  // The stress is 2000 s, so it yields at s = 0.2.
  const auto exact = [](double y) { return 0.9 - 10 * std::pow(std::max(std::abs(y - 0.5) - 0.2, 0.0), 2); };
  CHECK(profile_error(simulation.group("fluid"), exact) < 0.05 * exact(0.5));
}

TEST_CASE(
    "A moving plate shears two fluids with one stress, which the floor takes, and a free-slip wall does "
    "not") {
  const TemporaryFolder folder;
  Simulation simulation = load_scene(R"(
dimensions: 3
spacing: 1 / 16
end_time: 3
periodic: {x: [0, 7 / 16]}
groups:
  syrup: {kind: fluid, density: 1000, fill: [box: {min: [0, 0, 0], max: [7 / 16, 0.5, 0.25]}]}
  oil: {kind: fluid, density: 500, fill: [box: {min: [0, 0.5, 0], max: [7 / 16, 1, 0.25]}]}
  floor: {kind: wall, fill: [box: {min: [0, -3 / 16, 0], max: [7 / 16, 0, 0.25]}]}
  plate: {kind: wall, fill: [box: {min: [0, 1, 0], max: [7 / 16, 19 / 16, 0.25]}], motion: {translation: [t, 0, 0]}}
  sides: {kind: wall, fill: [tank: {min: [0, -3 / 16, 0], max: [7 / 16, 19 / 16, 0.25], open: [-y, +y]}]}
stages:
  - wcsph: {sound_speed: 10}
  - viscosity: {groups: syrup, kinematic: 0.3, from: [fluid, floor]}
  - viscosity: {groups: oil, kinematic: 0.2, from: [fluid, plate]}
  - force: {name: floor, of: floor}
  - force: {name: sides, of: sides}
)",
                                     {}, CodeForm::automatic, {.output_folder = folder.path()});
  simulation.run();
  // The dynamic viscosities are 300 and 100, so the syrup takes a quarter of the difference in speed.
  const auto exact = [](double y) { return y < 0.5 ? y / 2 : 1.5 * y - 0.5; };
  CHECK(profile_error(simulation.group("syrup"), exact) < 0.02);
  CHECK(profile_error(simulation.group("oil"), exact) < 0.02);
  // Free-slip sides take their share of each neighbourhood, and with it of the stress.
  const double force = 150 * 7.0 / 16 * 0.25;
  CHECK(read_table(folder / "floor.csv")["force_x"].back() == Approx(force).epsilon(0.15));
  CHECK(std::abs(read_table(folder / "sides.csv")["force_x"].back()) < 0.01 * force);
}

TEST_CASE("Each law gives its viscosity at a known shear rate, and limits the step") {
  Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 0.1
precision: double
end_time: 1
groups:
  paste: {kind: fluid, density: 2000, fill: [box: {min: [0, 0], max: [0.4, 0.4]}], initial: {velocity: [4 * y, 0]}}
stages:
  - wcsph: {sound_speed: 10}
  - viscosity: {kinematic: 3, flow_index: 1.5, yield_stress: 8000, regularization: 0.25, smagorinsky: 5}
)");
  simulation.start();
  const double viscosity = 3 * 2 + 8000.0 / 2000 * (1 - std::exp(-1)) / 4 + 0.25 * 4;
  CHECK(largest_difference(by_id(simulation.group("paste"), "apparent_viscosity"), Numbers(16, viscosity)) <
        2e-3);
  simulation.step();
  CHECK(simulation.time() == Approx(0.125 * 0.15 * 0.15 / (1.5 * viscosity)).epsilon(1e-3));
}

TEST_CASE("The full stress leaves a spinning drop alone, and free-slip walls a uniform flow") {
  Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 0.1
groups:
  full: {kind: fluid, density: 1000, fill: [sphere: {center: [0, 0], radius: 0.4}], initial: {velocity: [-y, x]}}
  plain: {kind: fluid, density: 1000, fill: [sphere: {center: [2, 0], radius: 0.4}], initial: {velocity: [-y, x - 2]}}
  film: {kind: fluid, density: 1000, fill: [box: {min: [4, 0], max: [4.5, 0.2]}], initial: {velocity: [1, 0]}}
  floor: {kind: wall, fill: [box: {min: [4, -0.3], max: [4.5, 0]}]}
stages:
  - wcsph: {sound_speed: 10}
  - viscosity: {groups: full, kinematic: 1, stress: full}
  - viscosity: {groups: plain, kinematic: 1}
  - viscosity: {groups: film, kinematic: 1, walls: free_slip}
)");
  simulation.run();
  const auto braking = [&](const char* group) {
    return largest_size(by_id(simulation.group(group), "acceleration"));
  };
  CHECK(braking("plain") > 1);
  CHECK(braking("full") < 1e-3);
  CHECK(braking("film") < 1e-3);
}

TEST_CASE("A viscosity or shifting that cannot work is refused, with a remedy") {
  const auto refuse = [](const std::string& stages, const std::string& cause) {
    check_refusal(
        "dimensions: 2\nspacing: 1\ngroups: {mud: {kind: fluid, density: 1}, bed: {kind: wall}}\nstages: [" +
            stages + "]",
        {}, cause);
  };
  const std::string scheme = "wcsph: {sound_speed: 1}, ";
  refuse(scheme + "§viscosity: {}", "needs the key 'kinematic'");
  refuse(scheme + "viscosity: {kinematic: §-1}", "at least 0");
  refuse(scheme + "viscosity: {kinematic: 1, walls: §noslip}", "did you mean 'no_slip'?");
  refuse(scheme + "§viscosity: {kinematic: 1, yield_stress: 1}", "give it a 'regularization'");
  refuse(scheme + "§viscosity: {kinematic: 1, flow_index: 0.5}", "give it a 'regularization'");
  refuse(scheme + "viscosity: {kinematic: 1}, §viscosity: {kinematic: 2}", "has a viscosity already");
  refuse(scheme + "viscosity: {kinematic: 1, groups: §bed}", "'bed' is no fluid");
  refuse(scheme + "shifting: {groups: §bed}", "only fluids");
  refuse("§shifting: {}", "add the stage wcsph");
}
