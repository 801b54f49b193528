// Measured tables in formulas.
#include <fmt/format.h>

#include "plugins/solids/written_run.hpp"
#include "support/logged_scene.hpp"

using namespace sphagnum;

namespace {

std::string shaken_scene(const std::string& push, double end_time = 2) {
  return fmt::format(R"(dimensions: 2
spacing: 0.1
end_time: {}
series: {{quake: {{file: record.csv, column: east}}}}
groups:
  grain: {{kind: points, fill: [box: {{min: [0, 0], max: [0.1, 0.1]}}]}}
  gate: {{kind: wall, fill: [box: {{min: [9, 0], max: [9.1, 0.1]}}], motion: {{translation: [0, "quake(min(t, 2)) / 100"]}}}}
stages:
  - integrate: {{time_step: 0.001, groups: grain}}
  - body_force: {{groups: grain, acceleration: ["{}", 0]}}
)",
                     end_time, push);
}

}  // namespace

TEST_CASE("a series drives a term and a motion, however its file is saved") {
  LoggedScene scene;
  scene.folder.write(
      "record.csv",
      GENERATE(
          "time,north,east\n0,9,0\n0.5,9,2\n2,9,-1\n",
          "\xEF\xBB\xBFStation 4\r\nt (ms);east (cm/s2);north\r\n0;0,0;9\r\n500;200;9\r\n2000;-100;9\r\n"));
  Simulation simulation = scene.load(shaken_scene("2 * quake(t)"));
  simulation.advance_to(0.5);
  CHECK(simulation.read("gate", "position")[1] == Approx(0.07).epsilon(1e-4));
  simulation.advance_to(2);
  CHECK(simulation.read("grain", "velocity")[0] == Approx(2 * (0.5 + 0.75)).epsilon(0.002));
}

TEST_CASE("a series that does not cover the run is refused at load") {
  LoggedScene scene;
  scene.folder.write("record.csv", "time,east\n0,0\n0.5,2\n2,-1\n");
  CHECK_THROWS_WITH(scene.load(shaken_scene("quake(t)", 3)), says("scene.yaml:11:") && says("ends at 2 s"));
  CHECK_THROWS_WITH(scene.load(shaken_scene("quake(t - 1)")), says("needed from -1 s"));
  CHECK_THROWS_WITH(scene.load(shaken_scene("quake(t + x)")), says("'t' alone"));
  scene.folder.write("record.csv", "time,east\n0,0\n2,2\n2,-1\n");
  CHECK_THROWS_WITH(scene.load(shaken_scene("quake(t)")), says("record.csv:4:1") && says("must rise"));
}

TEST_CASE("a logger's mark for a missing value is warned of") {
  LoggedScene scene;
  scene.folder.write("record.csv", "time (h),east\n0,0\n0.5,-999\n2,-1\n");
  scene.load(shaken_scene("quake(t)"));
  CHECK_THAT(scene.warnings, says("record.csv:3:1: -999 looks like"));
}
