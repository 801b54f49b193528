// Warnings before a run: of no damping, an overfilled tank, unlike fluids and relative speeds.
#include "small_tank.hpp"

TEST_CASE("A stirred fluid that nothing damps is warned of") {
  const auto warnings = [](const char* stages) { return SmallTank{.stages = stages}.warnings_at_load(); };
  CHECK_THAT(warnings("viscosity: {kinematic: 1e-6}"),
             says("nothing damps the sound waves in 'water'") &&
                 says("add artificial_viscosity and density_diffusion"));
  CHECK_THAT(warnings("artificial_viscosity: {alpha: 0}"),
             says("nothing damps") && says("add density_diffusion"));
  for (const char* stages : {"artificial_viscosity", "density_diffusion", "viscosity: {kinematic: 0.01}"})
    CHECK(warnings(stages).empty());
  CHECK(SmallTank{.head = "end_time: 1", .stages = ""}.warnings_at_load().empty());
  CHECK(SmallTank{.stages = "drag", .plugin = "name: drag\nbefore: i.acceleration -= i.velocity"}
            .warnings_at_load()
            .empty());
  CHECK_THAT(
      (SmallTank{.stages = "lift", .plugin = "name: lift\nbefore: i.acceleration.y += 1"}.warnings_at_load()),
      says("nothing damps"));
}

TEST_CASE("An inlet that would overfill the walls is warned of, with the time") {
  // There is room for 0.5 x 0.2 m2, and 0.2 m2/s flow in.
  SmallTank tank;
  tank.stages += ", inlet: {from: 0, to: [0, 0.2], direction: [1, 0], velocity: [1, 0]}";
  CHECK_THAT(tank.warnings_at_load(), says("0.2 m2 flow in, but there is room for about 0.1 m2") &&
                                          says("t = 0.5 s") && says("over their rim"));
  tank.walls = "fill: [tank: {min: 0, max: [0.5, 0.7], open: []}]";
  CHECK_THAT(tank.warnings_at_load(), says("t = 0.5 s") && says("compressed"));

  SmallTank brief = tank;
  brief.head = "gravity: [0, -9.81]\nend_time: 0.45";
  CHECK(brief.warnings_at_load().empty());
  const auto with_outlet = [&](const char* condition) {
    SmallTank drained = tank;
    drained.stages +=
        fmt::format(", outlet: {{from: [0.5, 0], to: [0.5, 0.2], direction: [1, 0], {}}}", condition);
    return drained.warnings_at_load();
  };
  CHECK(with_outlet("level: 0.5").empty());
  CHECK(with_outlet("velocity: [1, 0]").empty());
  CHECK_THAT(with_outlet("velocity: [0.2, 0]"), says("0.16 m2 flow in"));
}

TEST_CASE("A great density ratio is named") {
  SmallTank tank{.walls = "fill: [tank: {min: 0, max: [0.5, 0.7], open: []}]"};
  const char* upper = "upper: {{kind: fluid, density: {}, fill: [box: {{min: [0, 0.5], max: [0.5, 0.7]}}]}}";
  tank.more_groups = fmt::format(fmt::runtime(upper), 800);
  CHECK(tank.warnings_at_load().empty());
  tank.more_groups = fmt::format(fmt::runtime(upper), 1);
  CHECK_THAT(tank.warnings_at_load(), says("density ratio of 'water' to 'upper' is 1000"));
}

TEST_CASE("A common speed compresses nothing, but a relative one does") {
  const auto moving = [](const char* translation, const char* velocity, const char* more_groups = "") {
    SmallTank tank{.head = "gravity: [0, -9.81]\nend_time: 6", .more_groups = more_groups};
    tank.walls += fmt::format(", motion: {{translation: [\"{}\", 0]}}", translation);
    tank.water += fmt::format(", initial: {{velocity: [{}, 0]}}", velocity);
    return tank.warnings_at_load();
  };
  CHECK(moving("t^2", "0").empty());
  CHECK(moving("9 * t", "9").empty());
  CHECK(moving("t^2", "0", "table: {kind: wall, fill: [box: {min: [0, -0.3], max: [9, -0.15]}]}").empty());
  CHECK_THAT(moving("9 * t", "0"), says("the 9 m/s of 'water' relative to 'tank'"));
  CHECK_THAT(moving("3 * t", "-3"), says("the 6 m/s of 'water' relative to 'tank'"));
  CHECK_THAT(moving("min(t, 3)^2", "0"), says("of 'tank', which changes by"));
  CHECK_THAT(moving("9 * t", "9", "post: {kind: wall, fill: [box: {min: [9, 0.1], max: [9.3, 0.4]}]}"),
             says("the 9 m/s of 'post' relative to 'tank'"));
}
