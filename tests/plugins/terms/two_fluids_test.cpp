// density_diffusion where two groups of fluid meet.
#include <fmt/format.h>

#include "support/numbers.hpp"
#include "support/scenes.hpp"

using namespace sphagnum;

namespace {

/// 0.2 m of a fluid of that density on 0.2 m of water.
Simulation layers(double density, const std::string& diffusion, double duration,
                  const std::string& initial = "{}") {
  Simulation simulation = load_scene(fmt::format(R"(
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
periodic: {{x: [0, 0.16]}}
end_time: {}
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [0, 0], max: [0.16, 0.2]}}]}}
  upper: {{kind: fluid, density: {}, fill: [box: {{min: [0, 0.2], max: [0.16, 0.4]}}], initial: {}}}
  tank: {{kind: wall, fill: [tank: {{min: [0, 0], max: [0.16, 0.5]}}]}}
stages: [wcsph: {{sound_speed: 30}}, artificial_viscosity: {{alpha: 0.1}}, {}]
)",
                                                 duration, density, initial, diffusion));
  simulation.run();
  return simulation;
}

}  // namespace

TEST_CASE("Oil rests on water with its weight, since density diffuses only within a fluid") {
  // At five times the usual strength, a drift would show within seconds.
  const Simulation layered = layers(800, "density_diffusion: {delta: 0.5}", 4);
  // The lowest row is half a spacing above the floor.
  CHECK(by_id(layered.group("water"), "pressure")[0] == Approx(9.81 * (160 + 190)).epsilon(0.02));
}

TEST_CASE("Density diffuses between two groups only if they have the same rest density") {
  const auto difference = [](double density) {
    const std::string apart = "density_diffusion: {groups: water}, density_diffusion: {groups: upper}";
    // The pressure starts with a step between the two.
    const auto pressures = [&](const std::string& diffusion) {
      return by_id(layers(density, diffusion, 0.002, "{pressure: 0}").group("water"), "pressure");
    };
    return largest_difference(pressures("density_diffusion"), pressures(apart));
  };
  CHECK(difference(800) < 0.2);
  CHECK(difference(1000) > 10);
}
