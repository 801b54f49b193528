// A kind of group that a plugin adds.
#include <cmath>
#include <sphagnum/scene_format.hpp>

#include "own_plugins.hpp"

namespace {

sphagnum::Registry with_gas() {
  sphagnum::Registry registry = test_plugins();
  sphagnum::MaterialType gas = registry.materials.at("fluid");
  gas.name = "gas";
  gas.parameters.push_back({.name = "temperature", .unit = "K"});
  gas.declare = [as_fluid = gas.declare](sphagnum::Context& context, sphagnum::Group& group,
                                         const sphagnum::Options& keys) {
    as_fluid(context, group, keys);
    group.declare({.name = "temperature", .unit = "K"}).fill({keys.real("temperature")});
  };
  gas.functions = sphagnum::Source{"isothermal.yaml", R"(
name: isothermal
functions:
  pressure_of(density): 287 * 300 * (density - i.rest_density)
  density_of(pressure): i.rest_density + pressure / (287 * 300)
  energy_of(density): 287 * 300 * (log(density / i.rest_density) + i.rest_density / density - 1)
)"};
  registry.add(gas);
  return registry;
}

std::string two_boxes(const std::string& keys) {
  return fmt::format(R"(dimensions: 2
spacing: 0.1
end_time: 0
groups:
  air: {{{}, density: 1.2, fill: [box: {{min: 0, max: [0.5, 0.5]}}], initial: {{density: 1.25}}}}
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [2, 0], max: [2.5, 0.5]}}], initial: {{density: 1001}}}}
stages: [wcsph: {{sound_speed: 300}}]
)",
                     keys);
}

}  // namespace

TEST_CASE("A material brings its keys, its fields and its equation of state to wcsph") {
  LoggedScene scene;
  sphagnum::Simulation simulation = scene.load(two_boxes("kind: gas, temperature: 300"), with_gas());
  CHECK(misses(simulation.read("air", "temperature"), {300}, 0) == 0);
  CHECK(misses(simulation.read("air", "pressure"), {287 * 300 * 0.05}, 0.1) == 0);
  CHECK(misses(simulation.read("water", "pressure"), {9e7 / 7 * (std::pow(1.001, 7) - 1)}, 20) == 0);
}

TEST_CASE("A material's keys are checked, and belong to it alone") {
  LoggedScene scene;
  CHECK_THROWS_WITH(scene.load(two_boxes("kind: gas"), with_gas()), says("'temperature'"));
  CHECK_THROWS_WITH(scene.load(two_boxes("kind: fluid, temperature: 300"), with_gas()),
                    says("'temperature'"));
  CHECK_THROWS_WITH(scene.load(two_boxes("kind: gaz"), with_gas()), says("did you mean 'gas'"));
  CHECK(std::ranges::count(sphagnum::group_parameters(with_gas()), "temperature",
                           &sphagnum::Parameter::name) == 1);
}
