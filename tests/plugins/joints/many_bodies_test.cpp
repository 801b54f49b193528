// Groups that hold many bodies.
#include "dry_scene.hpp"

using namespace sphagnum;

namespace {

constexpr const char* square = "fill: [box: {min: [-0.04, -0.04], max: [0.04, 0.04]}]";

/// One column of the last rows of `poses`.
Numbers last_poses(const WrittenRun& run, const char* name, std::ptrdiff_t count) {
  const Numbers all = run.column("poses", name);
  return {all.end() - count, all.end()};
}

}  // namespace

TEST_CASE("the bodies of one group move in water as those of their own groups do") {
  const std::vector<std::string> basin{
      "water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.6, 0.24]}]}",
      "tank: {kind: wall, fill: [tank: {min: [0, 0], max: [0.6, 0.4]}]}"};
  std::vector<std::string> together = basin;
  // A spacing apart, they share some of the water's forces by an estimate.
  const auto [left, margin] = GENERATE(std::pair(0.42, 2e-5), std::pair(0.26, 2e-3));
  const std::string sunk = "box: {min: [0.16, 0.08], max: [0.24, 0.16]}";
  const std::string afloat = fmt::format("box: {{min: [{}, 0.22], max: [{}, 0.3]}}", left, left + 0.08);
  together.push_back("rafts: {kind: body, density: 600, separate: true, fill: [" + sunk + ", " + afloat +
                     "]}");
  std::vector<std::string> apart = basin;
  apart.push_back("one: {kind: body, density: 600, fill: [" + sunk + "]}");
  apart.push_back("two: {kind: body, density: 600, fill: [" + afloat + "]}");
  const WrittenRun many(dry_scene(2, 0.25, together, {"poses: {of: rafts}"}), {}, {}, BOTH_FORMS());
  WrittenRun single(dry_scene(2, 0.25, apart, {"flow"}));
  const Vector one = single.simulation.pose("one").center;
  const Vector two = single.simulation.pose("two").center;
  CHECK(one[1] > 0.15);
  CHECK(largest_difference(last_poses(many, "center_x", 2), {one[0], two[0]}) < margin);
  CHECK(largest_difference(last_poses(many, "center_y", 2), {one[1], two[1]}) < margin);
}

TEST_CASE("cubes that fall in a heap come to rest, and none is in another") {
  std::string places;
  for (int k = 0; k < 27; ++k) {
    places += fmt::format("[{}, {}, {}, {}, {}, {}], ", 0.07 + 0.14 * (k % 3), 0.07 + 0.14 * (k / 3 % 2),
                          0.08 + 0.14 * std::floor(k / 6.0), std::sin(k), std::sin(2 * k), std::sin(3 * k));
  }
  const WrittenRun run(
      dry_scene(3, 1.5,
                {"bin: {kind: wall, fill: [tank: {min: [0, 0, 0], max: [0.42, 0.28, 0.8]}]}",
                 "cubes: {kind: body, density: 2300, friction: 0.6, places: [" + places +
                     "], fill: [box: {min: [-0.04, -0.04, -0.04], max: [0.04, 0.04, 0.04]}]}"},
                {"poses: {of: cubes}", "totals: {of: cubes}"}));
  const std::array centers{last_poses(run, "center_x", 27), last_poses(run, "center_y", 27),
                           last_poses(run, "center_z", 27)};
  double nearest = 1;
  for (std::size_t k = 0; k < 27; ++k) {
    for (std::size_t other = 0; other < k; ++other) {
      nearest =
          std::min(nearest, std::hypot(centers[0][k] - centers[0][other], centers[1][k] - centers[1][other],
                                       centers[2][k] - centers[2][other]));
    }
  }
  CHECK(nearest > 0.078);
  CHECK(std::ranges::min(centers[2]) > 0.038);
  CHECK(run.last("totals", "mass") == Approx(27 * 2300 * std::pow(0.08, 3)));
  CHECK(run.last("totals", "kinetic_energy") < 1e-4 * span_of(run.column("totals", "potential_energy")));
}

TEST_CASE("a body of many sticks on a slope below its friction, and slides above it") {
  const double friction = GENERATE(0.6, 0.2);
  const WrittenRun run(dry_scene(
      2, 0.6,
      {"slope: {kind: wall, fill: [polygon: {points: [[-1, -0.4], [1, 0.4], [1, -0.6], [-1, -0.6]]}]}",
       fmt::format("blocks: {{kind: body, density: 2000, friction: {}, {}, places: [[0, 0.04 * sqrt(1.16), "
                   "atan(0.4)]]}}",
                   friction, square)},
      {"poses: {of: blocks}"}));
  const double acceleration = gravity * std::max(0.4 - friction, 0.0) / std::sqrt(1.16);
  CHECK(run.last("poses", "displacement") ==
        Approx(acceleration * 0.6 * 0.6 / 2).epsilon(0.05).margin(0.002));
}

TEST_CASE("a table of places and a mesh's separate parts make bodies") {
  LoggedScene scene;
  scene.folder.write("places.csv", "x (cm);y (cm);angle (deg);tilt\r\n10;20,5;0;1\r\n40;20;45;2\r\n");
  Simulation listed = scene.load(
      dry_scene(2, 1, {fmt::format("stones: {{kind: body, density: 2000, {}, places: places.csv}}", square)},
                {"totals"}));
  CHECK_THAT(scene.warnings, says("'tilt' are passed over"));
  const Numbers heights = component_of(listed.read("stones", "position"), 1, 2);
  CHECK(std::ranges::max(heights) == Approx(0.2 + 0.03 * std::numbers::sqrt2));
  CHECK(std::ranges::count(listed.read("stones", "body"), 1) == 16);

  std::string mesh;
  for (int part = 0; part < 2; ++part) {
    mesh += fmt::format(
        "v {0} 0 0\nv {1} 0 0\nv {0} {2} 0\nv {0} 0 {2}\nf -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n",
        part, part + 0.2 * (part + 1), 0.2 * (part + 1));
  }
  scene.folder.write("rocks.obj", mesh);
  LoggedScene other;
  Simulation parts = other.load(dry_scene(
      3, 1,
      {fmt::format("rocks: {{kind: body, density: 600, separate: true, fill: [mesh: {{file: '{}'}}]}}",
                   (scene.folder / "rocks.obj").string())},
      {"totals"}));
  CHECK_THAT(other.notices, says("'rocks' holds 2 bodies"));
  CHECK(parts.latest_row("totals").at(2).second == Approx(100 * (0.008 + 0.064)).epsilon(0.02));
}

TEST_CASE("many bodies that overlap, or that a joint names, are refused") {
  const auto stones = [](const char* mark, const char* places) {
    return fmt::format("{}stones: {{kind: body, density: 2000, {}, places: {}}}", mark, square, places);
  };
  check_refusal(dry_scene(2, 1, {stones("§", "[[0, 0], [1, 0], [1.03, 0]]")}, {"flow"}), {},
                "number 1 of 'stones' lie inside number 2");
  check_refusal(dry_scene(2, 1, {stones("", "[[0, 0], §[1]]")}, {"flow"}), {}, "[x, y, angle]");
  check_refusal(dry_scene(2, 1, {stones("", "[[0, 0], [1, 0]]")}, {"hinge: {of: §stones, at: [0, 0]}"}), {},
                "many bodies");
}
