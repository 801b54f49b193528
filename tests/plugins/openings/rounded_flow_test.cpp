// The flow that a warning names, against the flow that a run delivers.
#include <fmt/format.h>

#include <numbers>

#include "opening_runs.hpp"

namespace {

std::string nozzle(const std::string& keys, int dimensions) {
  return fmt::format(R"(
dimensions: {}
spacing: 0.01
end_time: 0.6
domain: {{min: [-0.15, -0.15{}], max: [0.15, 0.15{}]}}
groups:
  water: {{kind: fluid, density: 1000}}
stages:
  - wcsph: {{sound_speed: 10}}
  - artificial_viscosity
  - density_diffusion
  - inlet: {{{}, every: step}}
)",
                     dimensions, dimensions == 3 ? ", -0.15" : "", dimensions == 3 ? ", 0.15" : "", keys);
}

double number_after(const std::string& text, const std::string& words) {
  REQUIRE_THAT(text, says(words));
  return std::stod(text.substr(text.find(words) + words.size()));
}

}  // namespace

TEST_CASE("An inlet that is no whole number of spacings wide warns of the flow that it delivers") {
  const auto [keys, dimensions, ordered] = GENERATE(table<std::string, int, double>(
      {{"center: [0, 0], radius: 0.017, direction: [0, -1], velocity: [0, -1]", 2, 34},
       {"from: [0, 0], to: [0.0272, -0.0204], direction: [3, 4], velocity: [0.6, 0.8]", 2, 34},
       {"center: [0, 0, 0], radius: 0.02, direction: [1, 2, 2], velocity: [1 / 3, 2 / 3, 2 / 3]", 3,
        0.4 * std::numbers::pi}}));
  LoggedScene scene;
  scene.load(nozzle(keys, dimensions)).run();
  CHECK(number_after(scene.warnings, "order ") == Approx(ordered).epsilon(1e-3));
  // Up to the last batch that came in.
  const Columns table = table_of(scene.folder, "inlet");
  const Numbers& masses = table.at("mass_in");
  const auto rise_to = [&](double mass) {
    return table.at("time")[std::ranges::find(masses, mass) - masses.begin()];
  };
  const double first = *std::ranges::upper_bound(masses, 0);
  CHECK(number_after(scene.warnings, "passes ") ==
        Approx((masses.back() - first) / (rise_to(masses.back()) - rise_to(first))).epsilon(0.02));
}

TEST_CASE("The ordered flow is that of the formulas, over the part that is open and below the level") {
  const auto warnings = [](const std::string& keys) {
    LoggedScene scene;
    scene.load(R"(
dimensions: 2
spacing: 0.01
gravity: [0, -9.81]
end_time: 1
groups:
  water: {kind: fluid, density: 1000}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [0.3, 0.2], open: []}]}
stages:
  - wcsph: {sound_speed: 30}
  - inlet: {direction: [1, 0], )" +
               keys + "}");
    return scene.warnings;
  };
  CHECK_THAT(warnings("from: [0, 0], to: [0, 0.03], velocity: [1, 0]"), !says("this opening passes"));
  CHECK_THAT(warnings("from: [0, -0.02], to: [0, 0.224], velocity: [y * (0.2 - y), 0]"),
             !says("this opening passes"));
  CHECK_THAT(warnings("from: [0, 0], to: [0, 0.155], velocity: [1, 0], level: 0.05"),
             !says("this opening passes"));
  CHECK_THAT(warnings("from: [0, 0], to: [0, 0.034], velocity: [0, 1]"), !says("this opening passes"));
  const std::string ramped =
      warnings("from: [0, 0], to: [0, 0.2], velocity: 'vector(2 * t, 0)', level: 0.044");
  CHECK(number_after(ramped, "passes ") == Approx(40).epsilon(0.005));
  CHECK(number_after(ramped, "order ") == Approx(44).epsilon(0.005));
}
