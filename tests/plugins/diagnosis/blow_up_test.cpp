// What the replay of a blow-up names.
#include "small_tank.hpp"

namespace {

constexpr const char* viscous_pair =
    "j.mass / j.density * (i.velocity - j.velocity) * kernel_slope(distance)";

SmallTank tank_with(const std::string& statements) {
  SmallTank tank{.plugin = "name: own\n" + statements};
  tank.stages += ", own";
  return tank;
}

}  // namespace

TEST_CASE("A viscosity of the wrong sign is named, and the advice leaves out what the scene has") {
  CHECK_THAT(tank_with(fmt::format("pair: i.acceleration -= 0.1 * {}", viscous_pair)).failure(),
             says("'own' (") && says("own.yaml:2:9) adds the energy") && !says("artificial_viscosity") &&
                 !says("density_diffusion"));
}

TEST_CASE("Other terms of the wrong sign are named too") {
  const char* statements = GENERATE(
      "step: i.velocity += 100 * dt * i.velocity",
      "pair: i.density_rate += 3 * (j.density - i.density) * kernel_slope(distance) * j.mass / j.density");
  CHECK_THAT(tank_with(statements).failure(), says("'own' (") && says("adds the energy"));
}

TEST_CASE("An overflow under `integrate` is traced to the term that drives it") {
  SmallTank tank = tank_with("before: i.acceleration += 1000 * i.velocity");
  tank.scheme = "integrate: {time_step: 0.001}";
  tank.stages = "own";
  CHECK_THAT(tank.failure(), says("'own' (") && says("adds the energy"));
}

TEST_CASE("No term is blamed for too long a step") {
  SmallTank tank = tank_with(
      fmt::format("before: i.acceleration.y -= 9.81\npair: i.acceleration += 0.01 * {}", viscous_pair));
  tank.head = "end_time: 5";
  tank.walls = "fill: [tank: {min: 0, max: [0.5, 0.7], open: []}]";
  tank.scheme = "wcsph: {sound_speed: 30, cfl: 4}";
  tank.stages = "own, density_diffusion";
  CHECK_THAT(tank.failure(), says("A replay finds no term") && says("'cfl'") &&
                                 says("add artificial_viscosity,") && !says("'own'"));
}

TEST_CASE("A term that spoils a body's motion is named, whether it grows or is not a number") {
  const bool grows = GENERATE(true, false);
  SmallTank tank = tank_with(fmt::format("groups: [ball]\nbefore: i.acceleration.y += {}",
                                         grows ? "1000 * (1 + i.velocity.y)" : "sqrt(0.01 - t)"));
  tank.more_groups = "ball: {kind: body, density: 500, fill: [box: {min: [0.1, 1], max: [0.3, 1.2]}]}";
  const std::string failure = tank.failure();
  CHECK_THAT(failure, says("blown up") && says("'own' (") && says("pushes 'ball'"));
  CHECK_THAT(failure, says(grows ? "over ten times the sound speed" : "made 'acceleration' non-finite"));
}

TEST_CASE("A limit on the step that is not a number gets one warning") {
  const char* limit = GENERATE("sqrt(0.004 - t) + 1", "sqrt(i.position.x - 0.2) + 1");
  LoggedScene scene;
  tank_with(fmt::format("time_step: {}", limit)).load(scene).advance_to(0.01);
  CHECK_THAT(scene.warnings, says("the 'time_step' of 'own' (") && says("is not a number"));
  CHECK(std::ranges::count(scene.warnings, '\n') == 1);
}
