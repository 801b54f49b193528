// Free bodies against Newton's and Euler's equations, with no fluid.
#include <fmt/format.h>

#include <numbers>

#include "support/refusals.hpp"
#include "written_run.hpp"

using namespace sphagnum;

namespace {

/// A brick of 0.4 by 0.2 m and 80 kg, with its centre at (0.2, 0.1).
std::string brick(const std::string& keys, const std::string& more_stages = "") {
  return fmt::format(R"(dimensions: 2
spacing: 0.05
gravity: [0, -9.81]
end_time: 1
groups:
  brick:
    kind: body
    fill: [box: {{min: [0, 0], max: [0.4, 0.2]}}]
    {}
stages:
  - integrate: {{time_step: 0.0005}}
  - totals: {{name: brick, of: brick}}
{})",
                     keys, more_stages);
}

}  // namespace

TEST_CASE("A thrown body follows its parabola and keeps its spin, and its particles go with it") {
  const WrittenRun run(brick("density: 1000\n    initial: {velocity: [1 - 2 * (y - 0.1), 3 + 2 * (x - 0.2)], "
                             "angular_velocity: 0.5}"),
                       {}, {}, BOTH_FORMS());
  const double inertia = 80 * (0.4 * 0.4 + 0.2 * 0.2) / 12;
  CHECK(run.last("brick", "mass") == Approx(80));
  CHECK(run.column("brick", "kinetic_energy")[0] == Approx(80 * 10 / 2.0 + inertia * 2.5 * 2.5 / 2));
  CHECK(run.last("brick", "momentum_y") == Approx(80 * (3 - gravity)));
  CHECK(run.last("brick", "center_x") == Approx(1.2));
  // Semi-implicit Euler is half a step ahead.
  const double height = 3.1 - gravity / 2 * 1.0005;
  CHECK(run.last("brick", "center_y") == Approx(height));
  CHECK(run.last("brick", "potential_energy") == Approx(80 * gravity * height));
  CHECK(run.last("brick", "angle") == Approx(2.5));
  const Numbers positions = by_id(run.simulation.group("brick"), "position");
  CHECK(positions[0] == Approx(1.2 - 0.175 * std::cos(2.5) + 0.075 * std::sin(2.5)));
  CHECK(positions[1] == Approx(height - 0.175 * std::sin(2.5) - 0.075 * std::cos(2.5)));
}

TEST_CASE("A free top precesses as Euler's equations say") {
  // Its axis of symmetry starts along z, and goes round the angular momentum (1, 0, 4) at |L| / I = root
  // of 17.
  const WrittenRun run(R"(
dimensions: 3
spacing: 0.1
end_time: pi / sqrt(17)
groups:
  top:
    kind: body
    mass: 3
    inertia: [1, 1, 2]
    fill: [box: {min: [-0.05, -0.05, -0.1], max: [0.05, 0.05, 0.1]}]
    initial: {angular_velocity: [1, 0, 2]}
stages:
  - integrate: {time_step: 0.0005}
  - totals: {name: top, of: top}
)");
  const Numbers expected{-0.05 * 8 / 17, 0, -0.05 * 15 / 17, 0.05 * 8 / 17, 0, 0.05 * 15 / 17};
  CHECK(largest_difference(by_id(run.simulation.group("top"), "position"), expected) < 1e-4);
  CHECK(run.last("top", "kinetic_energy") == Approx(4.5).epsilon(1e-3));
}

TEST_CASE("Equal cubes have one inertia, wherever the lattice falls") {
  const TemporaryFolder folder;
  const std::string cube =
      folder.write("cube.obj",
                   "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
                   "f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
  // At the second spacing they have different numbers of particles, so only the shape can tell their inertia.
  const auto [spacing, weight] = GENERATE(std::pair{0.1, "density: 1000"}, std::pair{0.07, "mass: 1000"});
  const WrittenRun run(fmt::format(R"(
dimensions: 3
spacing: {0}
groups:
  a: {{kind: body, {1}, fill: [mesh: {{file: '{2}'}}], initial: {{angular_velocity: [1, 0, 0]}}}}
  b: {{kind: body, {1}, fill: [mesh: {{file: '{2}', translate: [2.05, 0.05, 0.05]}}], initial: {{angular_velocity: [0, 1, 0]}}}}
  c: {{kind: body, {1}, fill: [mesh: {{file: '{2}', translate: [4.013, 0.037, -0.08]}}], initial: {{angular_velocity: [0, 0, 1]}}}}
stages: [totals: {{name: a, of: a}}, totals: {{name: b, of: b}}, totals: {{name: c, of: c}}]
)",
                                   spacing, weight, cube));
  for (const char* name : {"a", "b", "c"}) {
    CHECK(run.last(name, "mass") == Approx(1000));
    CHECK(2 * run.last(name, "kinetic_energy") == Approx(1000 / 6.0).epsilon(0.01));
  }
}

TEST_CASE("A term can push a body, and locks hold it") {
  // The push turns a free brick about its centre of mass, which the scene has moved 0.1 m to the left.
  const std::string keys = "mass: 10\n    center: [0.1, 0.1]\n    inertia: 50\n    lock: ";
  const std::string push = "  - body_force: {groups: [brick], acceleration: [0, 2]}\n";
  const WrittenRun hinged(brick(keys + "[x, y]", push));
  CHECK(hinged.last("brick", "center_y") == Approx(0.1));
  CHECK(hinged.last("brick", "angular_velocity") == Approx(10 * 2 * 0.1 / 50).epsilon(1e-3));
  const WrittenRun guided(brick(keys + "angle", push));
  CHECK(guided.last("brick", "momentum_y") == Approx(10 * (2 - gravity)));
  CHECK(guided.last("brick", "angle") == 0);
}

TEST_CASE("A body slides down a slope as Coulomb says, or rests on it, across a periodic edge") {
  const double friction = GENERATE(0.2, 0.8);
  const WrittenRun run(R"(
parameters: {friction: 0}
dimensions: 2
spacing: 0.02
gravity: [4, -8]
periodic: {x: [0, 0.5]}
end_time: 1
groups:
  brick: {kind: body, density: 2000, friction: friction, fill: [box: {min: [0.4, 0], max: [0.6, 0.08]}]}
  floor: {kind: wall, fill: [box: {min: [0, -0.02], max: [0.5, 0]}]}
stages:
  - integrate: {time_step: 0.0002}
  - totals: {name: brick, of: brick}
)",
                       {{"friction", std::to_string(friction)}});
  CHECK(run.last("brick", "momentum_x") / 32 == Approx(std::max(4 - 8 * friction, 0.0)).margin(0.03));
  CHECK(run.last("brick", "center_y") == Approx(0.04).margin(2e-4));
}

TEST_CASE("Bodies that collide keep their momentum and angular momentum, and gain no energy") {
  const WrittenRun run(R"(
dimensions: 2
spacing: 0.02
end_time: 0.4
groups:
  ball: {kind: body, density: 8000, fill: [sphere: {center: [-0.3, 0.1], radius: 0.08}], initial: {velocity: [2, 0]}}
  plank: {kind: body, density: 500, fill: [box: {min: [0, -0.2], max: [0.06, 0.2]}]}
stages:
  - integrate: {time_step: 0.001}
  - totals: {name: ball, of: ball}
  - totals: {name: plank, of: plank}
)",
                       {}, {}, BOTH_FORMS());
  const auto total = [&](std::size_t row) {
    std::map<std::string, double> sums;
    for (const char* body : {"ball", "plank"}) {
      const auto value = [&](const char* name) { return run.column(body, name)[row]; };
      const double spinning =
          value("kinetic_energy") -
          std::pow(std::hypot(value("momentum_x"), value("momentum_y")), 2) / (2 * value("mass"));
      for (const char* name : {"momentum_x", "momentum_y", "kinetic_energy"}) sums[name] += value(name);
      sums["angular"] += value("center_x") * value("momentum_y") - value("center_y") * value("momentum_x") +
                         (row == 0 ? 0 : 2 * spinning / value("angular_velocity"));
    }
    return sums;
  };
  auto before = total(0);
  auto after = total(1);
  CHECK(run.last("plank", "momentum_x") > 5);
  CHECK(after["momentum_x"] == Approx(before["momentum_x"]));
  CHECK(after["momentum_y"] == Approx(0).margin(1e-3));
  CHECK(after["angular"] == Approx(before["angular"]).epsilon(1e-4));
  CHECK(after["kinetic_energy"] < before["kinetic_energy"]);
}

TEST_CASE("A heavy body that lands on a corner, on a light one, on a rising sheet, passes through neither") {
  const WrittenRun run(R"(
dimensions: 3
spacing: 0.02
gravity: [0, 0, -9.81]
end_time: 1.5
groups:
  stone:
    kind: body
    density: 3000
    fill: [box: {min: [-0.05, -0.05, 0.5], max: [0.05, 0.05, 0.6]}]
    initial: {angular_velocity: [2, 1.5, 0]}
  mat: {kind: body, density: 100, fill: [box: {min: [-0.3, -0.3, 0], max: [0.3, 0.3, 0.04]}]}
  sheet: {kind: wall, fill: [box: {min: [-0.4, -0.4, -0.02], max: [0.4, 0.4, 0]}], motion: {translation: [0, 0, 0.1 * t]}}
stages:
  - integrate: {time_step: 0.0002}
  - totals: {name: stone, of: stone, every: 0.005}
  - totals: {name: mat, of: mat}
)");
  const Numbers times = run.column("stone", "time");
  const Numbers lowest = run.column("stone", "min_z");
  // Centres are at 0.05 m where they touch, and the two contacts together must give by less than a spacing.
  double least = 1;
  for (std::size_t row = 0; row < times.size(); ++row)
    least = std::min(least, lowest[row] - 0.1 * times[row]);
  CHECK(least > 0.03);
  CHECK(run.last("mat", "center_z") == Approx(0.17).margin(0.002));
  CHECK(run.last("stone", "center_z") == Approx(0.24).margin(0.002));
  CHECK(run.last("stone", "momentum_z") == Approx(0.3).margin(0.01));
}

TEST_CASE("A body between closing walls stops the run, rather than pass through one") {
  Simulation simulation = load_scene(brick(R"(density: 1000
  floor: {kind: wall, fill: [box: {min: [-1, -0.1], max: [1, 0]}]}
  press: {kind: wall, fill: [box: {min: [-1, 0.2], max: [1, 0.3]}], motion: {translation: [0, -t]}})"));
  CHECK_THROWS_WITH(simulation.run(), says("the body 'brick' is being crushed"));
}

TEST_CASE("A disc whose lattice overlaps the floor's does not leap from it") {
  const WrittenRun run(R"(
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 0.2
groups:
  disc: {kind: body, density: 1000, fill: [sphere: {center: [0, 0.1], radius: 0.093}]}
  floor: {kind: wall, fill: [box: {min: [-0.3, -0.053], max: [0.3, 0.007]}]}
stages:
  - integrate: {time_step: 0.0002}
  - totals: {name: disc, of: disc, every: 0.01}
)");
  const Numbers heights = run.column("disc", "center_y");
  CHECK(largest_difference(heights, Numbers(heights.size(), 0.1)) < 2e-4);
}

TEST_CASE("A body that makes no sense is refused where it is written") {
  check_refusal(brick("density: 500\n    mass: §3"), {}, "not both");
  check_refusal(brick("density: 500\n    lock: [x, §roll]"), {}, "'x', 'y' and 'angle'");
  check_refusal(brick("density: 500\n    inertia: §[1, 2, 3]"), {}, "one number in 2-D");
  check_refusal(brick("density: 500\n    inertia: §-1"), {}, "above zero");
  check_refusal(brick("density: 500\n    motion: §{translation: [t, 0]}"), {}, "moves by itself");
  check_refusal(brick("density: 500\n    initial: {velocity: §[x, 0]}"), {}, "would deform");
  check_refusal(brick("density: 500\n    lock: §x\n    initial: {velocity: [1, 0]}"), {}, "locked");
  check_refusal(brick("density: 500\n  pier: {kind: wall, mass: §1}"), {},
                "only for a group of the kind 'body'");
  check_refusal(brick("density: 500\n  §speck: {kind: body, density: 1}"), {}, "has no particles");
  check_refusal(brick("density: 500\n  §other: {kind: body}"), {}, "needs either a 'density' or a 'mass'");
  check_refusal(
      brick("density: 500\n  §other: {kind: body, mass: 1, fill: [box: {min: [1, 0], max: [2, 1]}]}\n"
            "  pier: {kind: wall, fill: [box: {min: [1.9, 0], max: [3, 0.1]}]}"),
      {}, "4 particles of the body 'other' lie inside 'pier'");
}
