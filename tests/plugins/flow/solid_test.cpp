// Bodies with their true shapes, against Archimedes and Coulomb.
#include <fmt/format.h>

#include <numbers>

#include "flow_run.hpp"
#include "support/logged_scene.hpp"

using namespace sphagnum;

TEST_CASE("A raft floats at its draught, however the scene is turned") {
  const double turn = GENERATE(0.0, 17 * std::numbers::pi / 180);
  FlowRun run("raft", {{"turn", fmt::format("{}", turn)}});
  const double center =
      run.settled("raft", "center_y") * std::cos(turn) - run.settled("raft", "center_x") * std::sin(turn);
  const double draught = run.settled("level", "height") - center + 0.093 / 2;
  CHECK(run.last("raft", "mass") == Approx(600 * 0.207 * 0.093).epsilon(0.002));
  CHECK(draught == Approx(0.6 * 0.093).epsilon(0.02));
  CHECK(std::hypot(run.settled("load", "force_x"), run.settled("load", "force_y")) ==
        Approx(1000 * gravity * 0.5 * 0.213).epsilon(0.005));
}

TEST_CASE("A buoyant log rises from the floor") {
  FlowRun run("log");
  CHECK(run.last("log", "mass") == Approx(500 * std::numbers::pi * 0.05 * 0.05).epsilon(0.002));
  CHECK(run.last("log", "center_y") > 0.15);
}

TEST_CASE("A light body that slams into water adds no energy under flow") {
  FlowRun run("slam", {{"density", GENERATE("30", "100", "400")}});
  const Numbers energies = run.energies({"slab", "water"});
  CHECK(std::ranges::max(energies) - energies[0] < 0.01 * run.column("slab", "kinetic_energy")[0]);
  CHECK(std::abs(run.last("slab", "momentum_y")) < 0.8 * std::abs(run.column("slab", "momentum_y")[0]));
}

TEST_CASE("A block slides down a ramp by Coulomb's law, under any scheme") {
  const auto [degrees, friction] = GENERATE(std::pair{30.0, 0.1}, std::pair{17.0, 0.0}, std::pair{20.0, 0.5});
  const std::string scheme = GENERATE("flow", "integrate: {time_step: 0.0001}");
  CAPTURE(degrees, friction, scheme);
  const double angle = degrees * std::numbers::pi / 180;
  const TemporaryFolder folder;
  load_scene(read_file(project_file("tests/plugins/flow/scenes/block.yaml")) + "  - " + scheme + "\n", {},
             CodeForm::automatic,
             {.parameters = {{"a", fmt::format("{}", angle)}, {"friction", fmt::format("{}", friction)}},
              .output_folder = folder.path()})
      .run();
  const Numbers places = read_table(folder / "block.csv").at("center_x");
  const double acceleration = gravity * std::max(std::sin(angle) - friction * std::cos(angle), 0.0);
  // A block that sticks still creeps, by a fiftieth of what it would slide with no friction.
  const double creep = acceleration > 0 ? 0 : 0.02 * gravity * std::sin(angle) * 0.5 * 0.5 / 2;
  CHECK((places.back() - places.front()) / std::cos(angle) ==
        Approx(acceleration * 0.5 * 0.5 / 2).epsilon(0.03).margin(creep));
}

TEST_CASE("A disc rolls down a gentle ramp") {
  const double angle = GENERATE(3, 10) * std::numbers::pi / 180;
  FlowRun run("disc", {{"a", fmt::format("{}", angle)}});
  // A third of the pull goes into its spin.
  CHECK(run.change("disc", "center_x") / std::cos(angle) ==
        Approx(gravity * std::sin(angle) / 3).epsilon(0.03));
}

TEST_CASE("An even push on a small body that cuts the lattice moves it without a turn") {
  LoggedScene scene;
  scene
      .load(R"(
dimensions: 2
spacing: 0.004
end_time: 0.1
groups:
  chip: {kind: body, density: 700, fill: [polygon: {points: [[0, 0], [0.041, 0.007], [0.013, 0.029]]}]}
stages: [body_force: {groups: [chip], acceleration: [2, 0]}, totals: {of: chip}]
)")
      .run();
  auto totals = read_table(scene.folder / "out/totals.csv");
  CHECK(totals["momentum_x"].back() / totals["mass"].back() == Approx(2 * 0.1).epsilon(1e-3));
  CHECK(std::abs(totals["angular_velocity"].back()) < 1e-3);
}

TEST_CASE("Bodies and fluids in 3-D have the volumes of their shapes") {
  const auto [shape, volume] = GENERATE(
      std::pair{"sphere: {center: [0.013, 0.007, 0.002], radius: 0.11}",
                4 * std::numbers::pi * 0.11 * 0.11 * 0.11 / 3},
      std::pair{"cylinder: {from: [0, 0, 0], to: [0.2, 0.1, 0.2], radius: 0.09}",
                std::numbers::pi * 0.09 * 0.09 * 0.3},
      std::pair{"box: {min: [0.003, 0.01, 0], max: [0.21, 0.123, 0.131]}", 0.207 * 0.113 * 0.131},
      std::pair{"polygon: {points: [[0, 0, 0], [0.3, 0, 0.05], [0.1, 0, 0.25]], extrude: [0.05, 0.15, 0]}",
                0.035 * 0.15});
  const std::string kind = GENERATE("body", "fluid");
  CAPTURE(shape, kind);
  LoggedScene scene;
  scene
      .load(fmt::format(R"(
dimensions: 3
spacing: 0.02
groups:
  thing: {{kind: {}, density: 700, fill: [{}]}}
stages: [flow: {{speed: 1}}, totals: {{of: thing}}]
)",
                        kind, shape))
      .run();
  CHECK(read_table(scene.folder / "out/totals.csv").at("mass")[0] == Approx(700 * volume).epsilon(0.01));
}
