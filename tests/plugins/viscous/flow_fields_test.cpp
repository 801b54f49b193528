// Fields that a scene gets by asking for them.
#include "flows.hpp"

using namespace sphagnum;

TEST_CASE("The vorticity of a linear flow is exact at the edges too, and a term may read it") {
  Simulation simulation =
      load_scene(R"(
dimensions: 3
spacing: 0.1
groups:
  cube: {kind: fluid, density: 1000, fill: [box: {min: [0, 0, 0], max: [0.4, 0.4, 0.4]}], initial: {velocity: [2 * z - y, 2 * x, y]}}
stages: [wcsph: {sound_speed: 10}, twice]
)",
                 {"{name: twice, fields: {twice: {type: vector}}, before: i.twice = 2 * i.vorticity}"});
  simulation.run();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Numbers expected(64, 2 * static_cast<double>(axis + 1));
    CHECK(largest_difference(part_of(simulation.group("cube"), "twice", axis), expected) < 2e-3);
  }
}

TEST_CASE("The free surface is the outermost layer, but not at walls, and asking for it changes nothing") {
  const std::string scene = R"(
dimensions: 3
spacing: 0.1
gravity: [0, -9.81, 0]
end_time: 0.02
groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0, 0], max: [0.8, 0.6, 0.5]}
      - box: {min: [0, 1.5, 0], max: [0.8, 1.6, 0.5]}  # A sheet.
      - box: {min: [2, 2, 0], max: [2.1, 2.1, 0.1]}  # Spray.
    initial: {velocity: [0, x / 100, 0]}
  tank: {kind: wall, fill: [tank: {min: [0, 0, 0], max: [1.4, 1, 0.5]}]}
stages:
  - wcsph: {sound_speed: 30}
)";
  Simulation plain = load_scene(scene);
  Simulation asking = load_scene(scene + "  - vtk: {fields: [free_surface, vorticity], groups: water}");
  plain.run();
  asking.run();
  CHECK(plain.group("water").find("free_surface") == nullptr);
  const Group& water = asking.group("water");
  CHECK(by_id(water, "velocity") == by_id(plain.group("water"), "velocity"));
  CHECK(asking.statistics().rate_evaluations == plain.statistics().rate_evaluations);
  const Numbers x = part_of(water, "position", 0);
  Numbers expected = part_of(water, "position", 1);
  for (std::size_t k = 0; k < x.size(); ++k) expected[k] = x[k] > 0.7 || expected[k] > 0.5 ? 1 : 0;
  CHECK(by_id(water, "free_surface") == expected);
}
