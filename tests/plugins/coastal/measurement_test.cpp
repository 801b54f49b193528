// Sections, run-up, totals within a region, and means over time.
#include <fmt/format.h>

#include "plugins/solids/written_run.hpp"
#include "support/refusals.hpp"

using namespace sphagnum;

namespace {

/// Water that fills a periodic square, and moves as a whole at (1 + t, 0.5).
std::string stream(const std::string& stages) {
  return R"(dimensions: 2
spacing: 0.05
periodic: {x: [0, 1], y: [0, 1]}
end_time: 1
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [1, 1]}], initial: {velocity: [1, 0.5], dye: x}}
stages:
  - flow: {speed: 2}
  - body_force: {acceleration: [1, 0]}
)" + stages;
}

/// A column of water falls against a slope of 1:2, and spills over its crest at (0.8, 0.15).
std::string spill(const std::string& stages, double height = 0.4) {
  return fmt::format(
      R"(dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 1.2
groups:
  water: {{kind: fluid, density: 1000, fill: [{}]}}
  tank: {{kind: wall, fill: [tank: {{min: [0, 0], max: [1.3, 1]}}]}}
  dike: {{kind: wall, fill: [polygon: {{points: [[0.5, 0], [0.8, 0.15], [0.9, 0.15], [0.9, 0]]}}]}}
stages:
{})",
      height > 0.15 ? "box: {min: [0, 0], max: [0.3, 0.4]}"
                    : "flood: {from: [0.1, 0.02], level: 0.1}, box: {min: [0.82, 0.15], max: [0.86, 0.17]}",
      stages);
}

}  // namespace

TEST_CASE("a section counts what a stream carries through it, at any slant and over a periodic seam") {
  const WrittenRun run(
      stream(R"(  - section: {name: seam, from: [0, 0], to: [0, 1], direction: [-1, 0], every: 0.5}
  - section: {name: slant, from: [0.2, 0.9], to: [0.8, 0.1], direction: [4, 3]}
)"),
      {}, {}, BOTH_FORMS());
  CHECK(run.last("seam", "volume") == Approx(-1.5).epsilon(1e-6));
  CHECK(run.last("seam", "discharge") == Approx(-1.75).epsilon(0.06));
  CHECK(run.last("slant", "volume") == Approx(0.8 * 1.5 + 0.6 * 0.5).epsilon(0.02));
}

TEST_CASE("a section on a dike's crest agrees with the water caught behind it") {
  const WrittenRun run(spill(R"(  - section: {from: [0.9, 0.1], to: [0.9, 2], direction: [1, 0], every: 0.1}
  - totals: {within: [box: {min: [0.9, 0], max: [2, 2]}], every: 0.1}
)"));
  Numbers caught = run.column("totals", "mass");
  for (double& mass : caught) mass /= 1000;
  CHECK(caught.back() > 0.01);
  CHECK(largest_difference(run.column("section", "volume"), caught) < 1e-6);
}

TEST_CASE("the run-up of still water is its level, whatever puddle lies above") {
  const WrittenRun run(spill("  - runup: {on: dike, every: 0.1}\n", 0.1));
  CHECK(run.column("runup", "height").front() == Approx(0.1).margin(0.005));
  CHECK(run.column("runup", "height").at(2) == Approx(0.1).margin(0.005));
}

TEST_CASE("the run-up on a drowned dike is its crest") {
  std::string scene = spill("  - runup: {on: dike}\n");
  scene.replace(scene.find("0.3, 0.4"), 8, "1.3, 0.3");
  CHECK(load_scene(scene).latest_row("runup").at(1).second == Approx(0.15).margin(0.01));
}

TEST_CASE("a drop that flies just over the crest does not raise the run-up above it") {
  Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 0.01
gravity: [0, -9.81]
end_time: 1
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.1, 0.1]}, box: {min: [0.12, 0.106], max: [0.13, 0.116]}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [0.2, 0.2]}]}
  dike: {kind: wall, fill: [box: {min: [0.1, 0], max: [0.2, 0.1]}]}
stages: [runup: {on: dike}])");
  CHECK(simulation.latest_row("runup").at(1).second == Approx(0.1).margin(0.005));
}

TEST_CASE("totals give a field's statistics in a region, and a host reads them with no folder") {
  Simulation simulation = load_scene(
      stream("  - totals: {within: [box: {min: [0.5, 0], max: [1, 0.5]}], fields: [dye, velocity]}\n"));
  const auto row = [&] {
    const TableRow latest = simulation.latest_row("totals");
    return std::map(latest.begin(), latest.end());
  };
  CHECK(row().at("count") == 100);
  CHECK(row().at("dye_mean") == Approx(0.75));
  CHECK(row().at("dye_min") == Approx(0.525));
  CHECK(row().at("dye_max") == Approx(0.975));
  simulation.advance_to(0.2);
  CHECK(row().at("time") == 0.2);
  CHECK(row().at("velocity_mean") == Approx(1.3).epsilon(1e-4));
  CHECK_THROWS_WITH(simulation.latest_row("total"), says("'totals'"));
}

TEST_CASE("an average is the mean over time, at probes and on a grid") {
  const WrittenRun run(stream(R"(  - average: {at: [0.3, 0.4], fields: velocity, from_time: 0.4}
  - average: {name: map, grid: {min: [0.2, 0.2], max: [0.8, 0.8], spacing: 0.2}, fields: velocity, from_time: 0.4}
)"));
  CHECK(run.last("average", "velocity_x") == Approx(1.7).epsilon(0.003));
  CHECK(run.last("average", "velocity_y") == Approx(0.5).epsilon(0.001));
  CHECK(std::filesystem::exists(run.folder / "map.pvd"));
}

TEST_CASE("measurements that cannot be made are refused") {
  check_refusal(stream("  - section: {from: [0, 0], to: §[0.5, 1], direction: [1, 0]}\n"), {},
                "at right angles");
  check_refusal(stream("  - runup: {on: §water}\n"), {}, "name the wall or body");
  check_refusal(stream("  - §average: {fields: velocity}\n"), {}, "needs its places");
}
