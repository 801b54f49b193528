#include "opening_runs.hpp"
#include "support/refusals.hpp"

namespace {

/// A tank of 10 by 5 particles, with walls of 3 layers.
std::string tank_with(const std::string& stage, const std::string& keys = "") {
  return keys + R"yaml(
dimensions: 2
spacing: 0.1
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [1, 0.5]}], initial: {dye: 0}}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [1, 0.5], open: []}]}
stages:
  - wcsph: {sound_speed: 10}
  - )yaml" +
         stage;
}

}  // namespace

TEST_CASE("An opening cuts the wall behind it, and continues the wall around it") {
  LoggedScene scene;
  const auto simulation =
      scene.load(tank_with("inlet: {from: [0, 0.1], to: [0, 0.3], direction: [1, 0], velocity: [3, 0]}"));
  // Two rows go, and the three on each side grow from 3 layers to 7.
  CHECK(simulation.group("tank").size() == 16 * 11 - 50 - 2 * 3 + 6 * 4);
  CHECK(simulation.group("water").size() == 50);
  CHECK(simulation.groups().size() == 2);
  CHECK_THAT(scene.warnings, says("raise 'sound_speed' to 30"));
}

TEST_CASE("A level that rises too high for the sound speed gets a warning") {
  const auto warnings = [](const std::string& level) {
    LoggedScene scene;
    scene.load(tank_with("inlet: {from: [0, 0], to: [0, 0.5], direction: [1, 0], level: " + level + "}",
                         "gravity: [0, -1]\nend_time: 1"));
    return scene.warnings;
  };
  // The lowest particles are at 0.05 m.
  CHECK_THAT(warnings("0.05 + 9 * t"), says("at a depth of 9 m") && says("raise 'sound_speed' to 30"));
  CHECK_THAT(warnings("0.5"), !says("sound_speed"));
}

TEST_CASE("Fluid beyond an opening is left out, and a wall in front of it stays") {
  LoggedScene scene;
  const auto simulation =
      scene.load(tank_with("outlet: {from: [0.8, -1], to: [0.8, 0.8], direction: [1, 0]}"));
  CHECK(simulation.group("water").size() == 40);
  CHECK_THAT(scene.notices, says("10 particles of 'water' lie beyond this opening"));
  CHECK(simulation.group("tank").size() == 16 * 11 - 50 - 5 * 3 + 6 * 2);
}

TEST_CASE("Bad openings are refused, with the remedy") {
  const std::string left = "from: [0, 0], to: [0, 0.5], direction: [1, 0]";
  const std::vector<std::array<std::string, 3>> cases{
      {"§inlet: {" + left + "}", "needs a 'velocity', a 'pressure' or a 'level'"},
      {"inlet: {" + left + ", velocity: [1, 0], pressure: §1}", "cannot stand beside 'velocity'"},
      {"inlet: {" + left + ", level: §1}", "needs the scene's 'gravity'"},
      {"inlet: {" + left + ", velocity: [1, 0], reservoir: §true}", "has no effect"},
      {"inlet: {" + left + ", pressure: §sqrt(x)}", "must be finite"},
      {"inlet: {" + left + ", pressure: 1, fields: {§dyes: 1}}", "'dye'"},
      {"inlet: {" + left + ", pressure: 1, fields: {§velocity: [1, 0]}}", "give it to the stage itself"},
      {"inlet: {" + left + ", pressure: 1, group: §tank}", "only a fluid"},
      {"§inlet: {" + left + ", pressure: 1}", "let it reach 0.2 m", "domain: {min: [0, 0], max: [1, 1]}"},
      {"inlet: {" + left + ", pressure: 1}\n  - §inlet: {" + left + ", pressure: 1}", "another name"},
      {"outlet: {from: [0, 0], to: [0, 0.5], direction: §[1, 0]}", "wrong side"},
      {"outlet: {from: [0, 0], to: [0, 0.5], direction: §[0, 0]}", "must not be zero"},
      {"outlet: {from: [1, -0.3], to: [1, 0], direction: §[1, 0]}", "blocked by a wall"},
      {"outlet: {from: [1, 0], to: [1, 0.5], direction: §[1, 0]}", "periodic", "periodic: {x: [-1, 2]}"},
      {"outlet: {from: [1, 0], to: §[1.2, 0.5], direction: [1, 0]}", "0.2 m apart"},
      {"outlet: {from: [1, 0], to: §[1, 0.01], direction: [1, 0]}", "too narrow"},
      {"§outlet: {from: [1, 0], radius: 1, direction: [1, 0]}", "either 'from' and 'to'"}};
  for (const auto& [stage, cause, keys] : cases) check_refusal(tank_with(stage, keys), {}, cause);
  check_refusal("dimensions: 2\ngroups: {cloud: {kind: points}}\nstages: [§outlet: {" + left + "}]", {},
                "add the stage flow or wcsph");
}
