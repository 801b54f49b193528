// Air and water under flow. tools/validate has the long and fine forms of these.
#include <fmt/format.h>

#include <numbers>

#include "flow_run.hpp"
#include "support/logged_scene.hpp"
#include "support/refusals.hpp"

using namespace sphagnum;

namespace {

std::string tank_of(const std::string& fluids, const std::string& stages) {
  return fmt::format(R"(
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
groups:
  {}
  tank: {{kind: wall, fill: [tank: {{min: [0, 0], max: [0.4, 0.6], open: []}}]}}
stages: [{}]
)",
                     fluids, stages);
}

constexpr const char* all_water =
    "water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.4, 0.6]}]}";
constexpr const char* small_bubble =
    "air: {kind: fluid, density: 1.2, fill: [sphere: {center: [0.21, 0.2], radius: 0.1}]}";

}  // namespace

TEST_CASE("Air rests on water over a beach, with no gap, and at nearly the water's own step") {
  FlowRun run = validation_run("air_over_water", {{"dp", "0.04"}, {"rise", "0.7"}, {"duration", "2"}});
  CHECK(run.settled("pressure", "pressure_floor") - run.settled("pressure", "pressure_lid") ==
        Approx(4910.9).epsilon(0.005));
  CHECK(std::ranges::max(run.column("fastest", "speed")) < 0.01 * std::sqrt(gravity * 0.5));
  CHECK(run.last("water_depth", "height") == Approx(0.5).margin(0.01));
  CHECK(run.last("air_depth", "height") == Approx(0.5).margin(0.01));
  // Sound at ten times the speed of the water's fall crosses two spacings in a step.
  CHECK(static_cast<double>(run.simulation.steps()) < 1.2 * 2 / (0.08 / (10 * std::sqrt(gravity))));
  CHECK(run.warnings.empty());
}

TEST_CASE("Hysing's bubbles reach their greatest speeds, and keep their volume") {
  const auto [density, viscosity, tension, speed] =
      GENERATE(table<const char*, const char*, const char*, double>(
          {{"100", "1", "24.5", 0.2417}, {"1", "0.1", "1.96", 0.2502}}));
  FlowRun run = validation_run(
      "rising_bubble",
      {{"gas_density", density}, {"gas_viscosity", viscosity}, {"tension", tension}, {"duration", "1"}});
  CHECK(std::ranges::max(run.column("bubble", "momentum_y")) / run.last("bubble", "mass") ==
        Approx(speed).epsilon(0.03));
  CHECK(run.last("outline", "volume") == Approx(std::numbers::pi / 16).epsilon(0.01));
}

TEST_CASE("Two layers in a channel have the exact profile") {
  FlowRun run = validation_run("layered_channel", {{"dp", "0.0625"}, {"duration", "2.5"}});
  // At y = -0.475, 0.025 and 0.425, within 3 % of the peak.
  CHECK(run.last("profile", "velocity_x_10") == Approx(0.06020).margin(0.005));
  CHECK(run.last("profile", "velocity_x_20") == Approx(0.10082).margin(0.005));
  CHECK(run.last("profile", "velocity_x_28") == Approx(0.17446).margin(0.005));
}

TEST_CASE("A heavy fluid sinks into a light one as He, Chen and Zhang found") {
  FlowRun run = validation_run("rayleigh_taylor", {{"dp", "0.25 / 32"}});
  CHECK(run.last("light", "max_y") + 0.004 == Approx(0.644).margin(0.02));
  CHECK(run.last("heavy", "min_y") - 0.004 == Approx(0.267).margin(0.02));
}

TEST_CASE("Air with its own sound speed is a spring of the true stiffness") {
  FlowRun run = validation_run("air_spring", {{"duration", "0.3"}});
  const double modulus = 1.2 * 343 * 343 + 1.4 * 1000 * gravity * 0.4;
  CHECK(period_of(run.column("water", "time"), run.column("water", "momentum_y")) ==
        Approx(2 * std::numbers::pi * std::sqrt(1000 * 0.4 * 0.4 / modulus)).epsilon(0.05));
  CHECK(run.column("pocket", "pressure")[0] == Approx(1000 * gravity * 0.4).epsilon(0.002));
}

TEST_CASE("A plank sinks to its place between air and water") {
  FlowRun run = validation_run("between_layers", {{"upper_density", "1.2"}, {"duration", "2.4"}});
  // It displaces 0.064 m of its height, and has lifted the level by 0.0064 m.
  CHECK(run.settled("plank", "center_y") == Approx(0.4064 - 0.064 + 0.08).margin(0.005));
}

TEST_CASE("The earlier fluid keeps its place, and a bubble starts with the pressure around it") {
  LoggedScene scene;
  const char* stages = "flow, totals: {name: air, of: air, fields: pressure}, totals: {name: water}";
  scene.load(tank_of(fmt::format("{}\n  {}", small_bubble, all_water), stages)).run();
  CHECK_THAT(scene.notices, says("of 'water' lie in a fluid that is listed earlier"));
  CHECK(scene.warnings.empty());
  CHECK(read_table(scene.folder / "out/water.csv").at("mass")[0] ==
        Approx(1000 * (0.24 - std::numbers::pi * 0.01)).epsilon(0.002));
  const auto air = read_table(scene.folder / "out/air.csv");
  // Between the water's at its top and at its middle.
  CHECK(air.at("pressure_min")[0] > 1000 * gravity * 0.3);
  CHECK(air.at("pressure_max")[0] < 1000 * gravity * 0.4);
  CHECK(air.at("pressure_max")[0] - air.at("pressure_min")[0] < 1.2 * gravity * 0.2);

  LoggedScene swapped;
  swapped.load(tank_of(fmt::format("{}\n  {}", all_water, small_bubble), "flow"));
  CHECK_THAT(swapped.warnings, says("list a bubble or a drop before the fluid around it"));
}

TEST_CASE("A fluid's own equation of state gives its density, and only flow takes one") {
  const std::string soft =
      "water: {kind: fluid, density: 1000, sound_speed: §40, exponent: 1, initial: {pressure: 16000}, fill: "
      "[box: {min: [0, 0], max: [0.4, 0.6]}]}";
  check_refusal(tank_of(soft, "wcsph: {sound_speed: 40}"), {}, "only the scheme flow");
  check_refusal(tank_of("post: {kind: wall, exponent: §2}", "flow"), {},
                "only for a group of the kind 'fluid'");
  std::string text = tank_of(soft, "flow, totals: {fields: density}");
  text.erase(text.find("§"), std::string("§").size());
  LoggedScene scene;
  scene.load(text).run();
  CHECK(read_table(scene.folder / "out/totals.csv").at("density_mean")[0] ==
        Approx(1000 + 16000.0 / (40 * 40)).epsilon(1e-5));
}

TEST_CASE("Openings carry layers, and the air above them") {
  FlowRun run("layered_flume");
  CHECK(run.last("liquids", "volume") == Approx(1.5 * 0.4 * 0.2).epsilon(0.04));
  CHECK(run.last("oil", "volume") == Approx(1.5 * 0.4 * 0.08).epsilon(0.04));
  CHECK(run.last("air", "volume") == Approx(1.5 * 0.4 * 0.12).epsilon(0.04));
  CHECK(run.last("level", "height") == Approx(0.2).margin(0.003));
  CHECK(run.last("water", "height") == Approx(0.12).margin(0.003));
  CHECK(run.settled("probe", "pressure") == Approx(gravity * (120 + 64)).epsilon(0.01));
  CHECK(run.warnings.empty());
  CHECK_THROWS_WITH(FlowRun("layered_flume", {{"oil_level", "0.08"}}), says("not a thickness"));
}

TEST_CASE("A jet that beats air into water opens no hole") {
  FlowRun run("tap");
  const Numbers water = run.column("water", "count");
  const Numbers air = run.column("air", "count");
  // The tank holds 1280 particles.
  for (std::size_t row = 0; row < air.size(); ++row)
    CHECK(water[row] + air[row] == Approx(1280).epsilon(0.03));
  CHECK(std::ranges::max(run.column("air", "density_max")) < 1.8 * 1.2);
  CHECK(run.warnings.empty());
}

TEST_CASE("Water that enters a tank of air drives as much air out") {
  FlowRun run("vented_tank");
  const double water = run.last("water", "mass") / 1000;
  CHECK(water == Approx(1.2 * 0.25 * 0.2).epsilon(0.1));
  CHECK(water + run.last("air", "mass") / 1.2 == Approx(0.16).epsilon(0.04));
  CHECK(std::abs(run.last("air", "pressure_mean")) < 20);
}

TEST_CASE("A scheme that extends flow holds air too") {
  LoggedScene scene;
  scene.folder.write(
      "lifted.yaml",
      "scheme: lifted\nextends: flow\nparts: [{name: lift, before: i.acceleration -= gravity}]\n");
  const std::string fluids = fmt::format("{}\n  {}", small_bubble, all_water);
  scene.load("end_time: 0.2\nplugins: [lifted.yaml]" + tank_of(fluids, "lifted, totals: {of: air}")).run();
  // With its weight taken away, the bubble does not rise.
  CHECK(read_table(scene.folder / "out/totals.csv").at("center_y").back() == Approx(0.2).margin(0.01));
  CHECK(scene.warnings.empty());
}
