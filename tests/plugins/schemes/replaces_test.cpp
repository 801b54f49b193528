// Terms that take the place of a scheme's parts.
#include <cmath>

#include "own_plugins.hpp"

TEST_CASE("A term replaces the parts that it names, and no others") {
  // Gravity is left, or nothing is; without the pressure force the water falls freely.
  const auto [parts, acceleration] = GENERATE(std::pair("pressure_force", -9.81), std::pair("momentum", 0.0),
                                              std::pair("[gravity, pressure_force]", 0.0));
  LoggedScene scene;
  sphagnum::Simulation simulation =
      load_with(scene, still_tank("wcsph: {sound_speed: 30}, push"),
                {fmt::format("name: push\nreplaces: {}\nbefore: i.acceleration.x += 2", parts)});
  CHECK(misses(simulation.read("water", "acceleration"), {2, acceleration}, 1e-6) == 0);
  CHECK_THAT(simulation.summary(), says("pressure_force, under momentum: replaced by push"));
}

TEST_CASE("A replacement has the part's neighbours, so its water rests on the floor") {
  LoggedScene scene;
  sphagnum::Simulation simulation = load_with(
      scene, still_tank("wcsph: {sound_speed: 30}, variational_pressure, artificial_viscosity: {alpha: 0.1}"),
      {sphagnum::read_file(project_file("examples/schemes/variational_pressure.yaml"))});
  simulation.run();
  CHECK(misses(simulation.read("water", "velocity"), {0}, 0.03) == 0);
  CHECK(simulation.force("tank").force[1] == Approx(-9810 * 0.25).epsilon(0.05));
}

TEST_CASE("An equation of state and its inverse serve the fluid, its start and the walls") {
  LoggedScene scene;
  sphagnum::Simulation simulation = load_with(scene, still_tank("wcsph: {sound_speed: 30}, linear"), {R"(
name: linear
replaces: equation_of_state
parameters: {stiffness: {default: 200}}
functions:
  pressure_of(density): stiffness * (density - i.rest_density)
  density_of(pressure): i.rest_density + pressure / stiffness
)"});
  CHECK(simulation.read("water", "pressure")[0] == Approx(9810 * 0.475).epsilon(0.02));
  for (const char* group : {"water", "tank"}) {
    const std::vector<double> densities = simulation.read(group, "density");
    std::vector<double> pressures = simulation.read(group, "pressure");
    for (std::size_t k = 0; k < pressures.size(); ++k) pressures[k] -= 200 * (densities[k] - 1000);
    CHECK(misses(pressures, {0}, 0.1) == 0);
  }
}

TEST_CASE("A replacement that is not listed replaces nothing, with a warning") {
  LoggedScene scene;
  sphagnum::Simulation simulation =
      load_with(scene, still_tank("wcsph: {sound_speed: 30}"),
                {"name: push\nreplaces: momentum\nbefore: i.acceleration.x += 2"});
  CHECK_THAT(scene.warnings, says("'push' replaces nothing until it is listed under 'stages'"));
  CHECK(simulation.generated_code() ==
        load_with(scene, still_tank("wcsph: {sound_speed: 30}"), {}).generated_code());
}

TEST_CASE("A part that the scheme lacks, or that two terms replace, is refused") {
  check_plugin_refusal(still_tank("wcsph: {sound_speed: 30}, own"),
                       "name: own\nreplaces: [§presure_force]\nbefore: i.acceleration.x += 2",
                       "did you mean 'pressure_force'");
  LoggedScene scene;
  CHECK_THROWS_WITH(load_with(scene, still_tank("wcsph: {sound_speed: 30}, one, two"),
                              {"name: one\nreplaces: gravity\nbefore: i.acceleration.x += 1",
                               "name: two\nreplaces: gravity\nbefore: i.acceleration.x += 2"}),
                    says("'one' and 'two' both replace the part 'gravity' for 'water'"));
}
