// Prescribed motions against their closed forms.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numbers>

#include "support/refusals.hpp"
#include "written_run.hpp"

using namespace sphagnum;

namespace {

std::string moving_plate(const std::string& motion, int dimensions = 2) {
  return fmt::format(
      R"(dimensions: {}
spacing: 0.1
end_time: 1
groups:
  plate:
    kind: wall
    fill: [box: {}]
    motion: {}
stages:
  - integrate: {{time_step: 0.01}}
)",
      dimensions,
      dimensions == 2 ? "{min: [0, 0], max: [0.3, 0.2]}" : "{min: [0, 0, 0], max: [0.3, 0.2, 0.2]}", motion);
}

/// Runs the scene, and compares its plate with `path`, which gives where a point is at a time, and with the
/// central differences of that.
void check_path(const std::string& scene, const std::function<Vector(const Vector&, double)>& path,
                double tolerance, CodeForm form = CodeForm::automatic) {
  Simulation simulation = load_scene(scene, {}, form);
  const Group& plate = simulation.group("plate");
  const std::size_t axes = simulation.world().axes();
  while (simulation.time() < 0.6) simulation.step();
  std::map<std::string, Numbers> expected;
  const Simulation still = load_scene(moving_plate("{translation: 0}", simulation.world().dimensions));
  for (const Vector& point : still.group("plate").position().read_vectors()) {
    const double time = simulation.time();
    const double step = 1e-4;
    const std::array places{path(point, time - step), path(point, time), path(point, time + step)};
    for (std::size_t axis = 0; axis < axes; ++axis) {
      expected["position"].push_back(places[1].at(axis) - simulation.world().origin.at(axis));
      expected["velocity"].push_back((places[2].at(axis) - places[0].at(axis)) / (2 * step));
      expected["acceleration"].push_back((places[2].at(axis) - 2 * places[1].at(axis) + places[0].at(axis)) /
                                         (step * step));
    }
  }
  CHECK(largest_difference(by_id(plate, "position"), expected["position"]) < 1e-6);
  CHECK(largest_difference(by_id(plate, "velocity"), expected["velocity"]) < tolerance);
  CHECK(largest_difference(by_id(plate, "acceleration"), expected["acceleration"]) < 100 * tolerance);
}

/// Anticlockwise about one axis.
Vector turned(Vector point, std::size_t axis, double angle) {
  const double first = point.at((axis + 1) % 3);
  const double second = point.at((axis + 2) % 3);
  point.at((axis + 1) % 3) = first * std::cos(angle) - second * std::sin(angle);
  point.at((axis + 2) % 3) = first * std::sin(angle) + second * std::cos(angle);
  return point;
}

Vector swinging(const Vector& point, double time) {
  const Vector arm = turned({point[0] - 1, point[1] + 0.5, 0}, 2, std::sin(2 * time));
  return {1 + arm[0] + 0.2 + time * time, arm[1] - 0.5 + 0.1 * std::sin(3 * time), 0};
}

}  // namespace

TEST_CASE("A wall follows formulas, and has their derivatives") {
  check_path(
      moving_plate(
          "{translation: [0.2 + t^2, 0.1 * sin(3 * t)], rotation: {center: [1, -0.5], angle: sin(2 * t)}}"),
      swinging, 1e-5, BOTH_FORMS());
}

TEST_CASE("A wall turns about any axis in 3-D") {
  const double quarter = std::numbers::pi / 4;
  check_path(
      moving_plate("{rotation: {center: [0, 0, 0], axis: [2, 2, 0], angle: t^2}}", 3),
      [&](const Vector& point, double time) {
        return turned(turned(turned(point, 2, -quarter), 0, time * time), 2, quarter);
      },
      1e-5);
}

TEST_CASE("A table gives the motion that it samples, in whatever units and style it is saved") {
  const TemporaryFolder folder;
  std::string plain = "time,x,y,angle\n";
  std::string saved = "\xEF\xBB\xBFRun 7\r\nT [ms];Angle (deg);X_mm;y (cm)\r\n";
  std::string ship = "t roll pitch yaw z\n";
  for (int row = 0; row <= 100; ++row) {
    const double time = row / 100.0;
    const std::array values{0.2 + time * time, 0.1 * std::sin(3 * time), std::sin(2 * time)};
    plain += fmt::format("{},{}\n", time, fmt::join(values, ","));
    std::string line = fmt::format("{};{};{};{}\r\n", 10 * row, values[2] * 180 / std::numbers::pi,
                                   values[0] * 1000, values[1] * 100);
    std::ranges::replace(line, '.', ',');
    saved += line;
    ship += fmt::format("{} {} {} {} {}\n", time, time, time * time, -2 * time, time / 2);
  }
  for (const std::string& table : {plain, saved}) {
    const std::string file = folder.write("swing.csv", table);
    check_path(moving_plate("{file: '" + file + "', rotation: {center: [1, -0.5]}}"), swinging, 1e-4);
  }
  check_path(
      moving_plate("{file: '" + folder.write("ship.txt", ship).string() + "', rotation: {center: [0, 0, 0]}}",
                   3),
      [](const Vector& point, double time) {
        Vector result = turned(turned(turned(point, 0, time), 1, time * time), 2, -2 * time);
        result[2] += time / 2;
        return result;
      },
      1e-4);
}

TEST_CASE("A gate that a table holds still does not stir, and does not overshoot") {
  const TemporaryFolder folder;
  const std::string file = folder.write("gate.csv", "time,y\n0,5\n0.3,5\n0.5,5.4\n1,5.4\n");
  Simulation simulation = load_scene(moving_plate("{file: '" + file + "', from_first_row: true}"));
  while (simulation.step()) {
    const double lift = by_id(simulation.group("plate"), "position")[1] - 0.05;
    CHECK(lift == Approx(simulation.time() < 0.3   ? 0
                         : simulation.time() > 0.5 ? 0.4
                                                   : 0.2)
                      .margin(simulation.time() < 0.3 || simulation.time() > 0.5 ? 1e-6 : 0.2001));
  }
}

TEST_CASE("Fluid makes way for a wall where its motion starts it, across a periodic edge too") {
  const Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 0.1
periodic: {x: [0, 1]}
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [1, 1]}]}
  plate:
    kind: wall
    fill: [box: {min: [-0.2, 0], max: [0.2, 0.2]}]
    motion: {translation: [0, 0.5], rotation: {center: [0, 0.1], angle: pi / 2}}
)");
  CHECK(simulation.group("water").size() == 92);
  for (const Vector& point : simulation.group("plate").position().read_vectors()) {
    CHECK(std::abs(point[0] - 0.5) == Approx(0.45));
    CHECK(std::abs(point[1] - 0.6) < 0.151);
  }
}

TEST_CASE("A motion that cannot be followed is refused where it is written") {
  const TemporaryFolder folder;
  const auto with_table = [&](const std::string& table) {
    return moving_plate("{file: §'" + folder.write("table.csv", table).string() + "'}");
  };
  check_refusal(with_table("time,x\n0,0\n0.9,1\n"), {}, "ends at 0.9 s, but the run at 1 s");
  check_refusal(with_table("time,x\n0.1,0\n1,1\n"), {}, "begins at 0.1 s");
  check_refusal(with_table("time,x\n0,0\n"), {}, "two rows or more");
  check_refusal(with_table("time,angle\n0,0\n1,1\n"), {}, "about which point");
  for (const auto& [table, place, cause] :
       {std::tuple{"time,x\n0,0\n1,1\n1,2\n", ":4:1: ", "times must rise"},
        {"time,x (kg)\n0,0\n1,1\n", ":1:6: ", "cannot be in 'kg'"},
        {"time,x\n0,0\n1,oops\n", ":3:3: ", "oops"}}) {
    const std::string file = folder.write("table.csv", table);
    check_input_error([&] { load_scene(moving_plate("{file: '" + file + "'}")); }, file + place, cause);
  }
  check_refusal(moving_plate("{translation: [§sqrt(t), 0]}"), {}, "speed of this motion is inf at t = 0");
  check_refusal(moving_plate("{translation: [§x, 0]}"), {}, "'x'");
  check_refusal(moving_plate("{rotation: §{center: [0, 0, 0], angle: t}}", 3), {}, "needs the key 'axis'");
  check_refusal(moving_plate("{rotation: §{center: [0, 0]}}"), {}, "needs an 'angle'");
  check_refusal(moving_plate("§{translation: [t, 0]}\n    initial: {velocity: [1, 0]}"), {},
                "slide in place");
  check_refusal(moving_plate("{translation: [t, 0]}") + "  - brake\n",
                {"name: brake\nstep: |\n  i.§velocity = 0\n"}, "follows from its motion");
}

TEST_CASE("A motion that jumps is refused with the time") {
  for (const auto& [motion, cause] : std::vector<std::pair<std::string, std::string>>{
           {"{translation: [0, 't > 0.1 ? -0.3 : 0']}", "jump by 0.3 m at t = 0.1 s"},
           {"{translation: [0, 't > 0 ? 0.2 : 0']}", "jump by 0.2 m at t = 0 s"},
           {"{translation: ['5 * sin(40 * t) + 0.01 * step(0.777, t)', 0]}", "jump by 0.01 m at t = 0.777 s"},
           {"{translation: ['mod(t, 0.25)', 0]}", "at t = 0.25 s"},
           {"{rotation: {center: [0, 0], angle: 'floor(2 * t)'}}", "at t = 0.5 s"}})
    check_refusal(moving_plate("§" + motion), {}, cause);
  check_refusal(moving_plate("§{rotation: {center: [0, 0, 0], axis: [1, 1, 0], angle: 'sign(t - 0.3)'}}", 3),
                {}, "at t = 0.3 s");

  const TemporaryFolder folder;
  const auto with_table = [&](const std::string& table) {
    return "{file: '" + folder.write("table.csv", table).string() + "', rotation: {center: [0, 0]}}";
  };
  check_refusal(moving_plate("§" + with_table("time,angle\n0,0\n0.4,0\n0.400001,1\n1,1\n")), {},
                "at t = 0.4 s");
  const std::string wrapped = moving_plate(with_table("time,angle (deg)\n0,340\n0.3,355\n0.6,10\n1,30\n"));
  check_input_error([&] { load_scene(wrapped); },
                    (folder / "table.csv").string() + ":4:1: ", "whole turn at t = 0.6 s");

  // There and back within a microsecond, on which a step ends.
  Simulation brief = load_scene(moving_plate("{translation: [0, 'abs(t - 0.5) < 1e-6']}"));
  CHECK_THROWS_WITH(brief.run(), says("jump by 1 m at t = 0.499999 s"));
}

TEST_CASE("A motion that is fast but has no break is followed in short steps") {
  const TemporaryFolder folder;
  const std::string table = folder.write("table.csv", "time,x\n0,0\n0.105,0\n0.106,0.3\n1,0.3\n");
  for (const std::string& motion : std::vector<std::string>{
           "{translation: ['0.3 * smoothstep(0.105, 0.105001, t)', 0]}",
           "{translation: ['0.15 * (1 + tanh(1e5 * (t - 0.105)))', 0]}", "{file: '" + table + "'}",
           "{translation: ['t < 0.5 ? t : 0.3 + 0.4 * (1 - t) + 1e-5', 0]}",
           "{translation: ['0.3 * t', 0], rotation: {center: [0, 0], angle: 'mod(4 * pi * t, 2 * pi)'}}"}) {
    CAPTURE(motion);
    Simulation simulation = load_scene(moving_plate(motion));
    Numbers places = by_id(simulation.group("plate"), "position");
    const double start = places[0];
    double longest = 0;
    while (simulation.time() < 1) {
      simulation.step();
      const Numbers before = std::exchange(places, by_id(simulation.group("plate"), "position"));
      longest = std::max(longest, largest_difference(before, places));
    }
    CHECK(longest < 0.0501);
    CHECK(places[0] - start == Approx(0.3).margin(1e-4));
  }
}
