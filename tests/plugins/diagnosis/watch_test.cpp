// Warnings during a run: of density errors, and of fluid that escapes.
#include "small_tank.hpp"

TEST_CASE("A density error beyond 5 % is warned of once, in its first step") {
  // The density grows by 1 % a step, and no force answers it.
  const SmallTank tank{
      .head = "end_time: 1", .stages = "", .plugin = "name: momentum\nstep: i.density += 10.2"};
  LoggedScene scene;
  sphagnum::Simulation simulation = tank.load(scene);
  while (simulation.steps() < 4) simulation.step();
  CHECK(scene.warnings.empty());
  while (simulation.steps() < 10) simulation.step();
  simulation.finish();
  CHECK_THAT(scene.warnings, says("step 5, t = 0.0025 s: the density error of 'water' is 5.1 %"));
  CHECK(std::ranges::count(scene.warnings, '\n') == 1);
  CHECK_THAT(scene.notices, says("off by up to 10.2 %"));
}

TEST_CASE("A stray particle among thousands is no density error") {
  const auto warnings = [](int squeezed) {
    LoggedScene scene;
    SmallTank{.head = "end_time: 0.001",
              .water = fmt::format("fill: [box: {{min: 0, max: [2.5, 2]}}], initial: {{density: \"y < 0.05 "
                                   "&& x < 0.05 * {} ? 1060 : 1000\"}}",
                                   squeezed),
              .walls = "fill: []",
              .scheme = "wcsph: {sound_speed: 1}",
              .stages = ""}
        .load(scene)
        .run();
    return scene.warnings;
  };
  CHECK(warnings(2).empty());
  CHECK_THAT(warnings(3), says("step 0, t = 0 s: the density error of 'water' is 6 %"));
}

TEST_CASE("A run ends with the count of particles that escaped, however near they are") {
  const char* lid = "fill: [tank: {min: 0, max: [0.5, 0.7], open: []}]";
  // The first ten particles are put somewhere else in the one step.
  const auto warnings = [](SmallTank tank, const char* place, const char* domain = "") {
    tank.head = fmt::format("gravity: [0, -9.81]\nend_time: 0.001\n{}", domain);
    tank.scheme = "integrate: {time_step: 0.001}";
    tank.stages = "own";
    tank.plugin =
        fmt::format("name: own\nstep: |\n  i.position = i.id < 10 ? vector({}) : i.position", place);
    LoggedScene scene;
    tank.load(scene).run();
    return scene.warnings;
  };
  const auto counts_ten = says("10 of the 100 particles of 'water' have escaped");
  CHECK_THAT(warnings({}, "0.2, -0.2"), counts_ten);
  CHECK_THAT(warnings({}, "0.8, 0.8"), counts_ten);
  CHECK(warnings({}, "0.2, 0.9").empty());
  CHECK_THAT(warnings({.walls = lid}, "0.2, 0.9"), counts_ten);
  CHECK_THAT(warnings({}, "i.id < 4 ? 5 : 0.8, 0", "domain: {min: [-1, -1], max: [1, 1]}"),
             counts_ten && says("4 particles of 'water' left the domain"));
}
