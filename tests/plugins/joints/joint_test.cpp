// Hinges, sliders and springs against mechanics.
#include "dry_scene.hpp"
#include "support/command_run.hpp"

using namespace sphagnum;

namespace {

/// It weighs 20 kg, and is 0.5 m long.
constexpr const char* bar =
    "bar: {kind: body, density: 1000, fill: [box: {min: [0, -0.02], max: [0.5, 0.02]}]}";
/// It weighs 10 kg, and its centre is at zero.
constexpr const char* block =
    "block: {kind: body, density: 1000, fill: [box: {min: [-0.05, -0.05], max: [0.05, 0.05]}]}";

}  // namespace

TEST_CASE("a bar that falls from level pulls at its hinge as a compound pendulum does") {
  const WrittenRun run(dry_scene(2, 0.7, {bar}, {"hinge: {of: bar, at: [0, 0], every: 0.002}"}), {}, {},
                       BOTH_FORMS());
  const double share = 0.25 * 0.25 / ((0.5 * 0.5 + 0.04 * 0.04) / 12 + 0.25 * 0.25);
  const Numbers angles = run.column("hinge", "angle");
  Numbers along_x;
  Numbers along_y;
  for (const double angle : angles) {
    along_x.push_back(3 * share * std::sin(angle) * std::cos(angle));
    along_y.push_back(1 + share * (2 * std::pow(std::sin(angle), 2) - std::pow(std::cos(angle), 2)));
  }
  const auto in_weights = [&](const char* name) {
    Numbers forces = run.column("hinge", name);
    for (double& force : forces) force /= 20 * gravity;
    return forces;
  };
  CHECK(angles.back() < -2);
  CHECK(largest_difference(in_weights("force_x"), along_x) < 0.01);
  CHECK(largest_difference(in_weights("force_y"), along_y) < 0.01);
}

TEST_CASE("a double pendulum keeps its energy and its elbow") {
  LoggedScene scene;
  Simulation simulation = scene.load_file(project_file("scenes/validation/double_pendulum.yaml"));
  const auto energy = [&] {
    double sum = 0;
    for (const char* body : {"upper", "lower"}) {
      for (const auto& [name, value] : simulation.latest_row(body))
        sum += name == "kinetic_energy" || name == "potential_energy" ? value : 0;
    }
    return sum;
  };
  for (int second = 1; second <= 6; ++second) {
    simulation.advance_to(second);
    CHECK(std::abs(energy()) < 0.005 * gravity * (20 * 0.25 + 32 * 0.7));
    const Vector one = simulation.pose("upper").moved({0.5, 0, 0});
    const Vector other = simulation.pose("lower").moved({0.5, 0, 0});
    CHECK(std::hypot(one[0] - other[0], one[1] - other[1]) < 1e-4);
  }
}

TEST_CASE("a chain of slanted hinges and a slider loses only the energy that it reports") {
  std::vector<std::string> groups;
  std::vector<std::string> stages{
      "hinge: {name: j0, of: b0, at: [0, 0, 0], axis: [0.2, 1, 0.3], damping: 0.05, every: 0.002}",
      "hinge: {name: j1, of: b1, to: b0, at: [0.2, 0, 0], axis: [0, 0.5, 1], every: 0.002}",
      "slider: {name: j2, of: b2, to: b1, axis: [1, 0.2, 0], damping: 20, every: 0.002}"};
  for (int k = 0; k < 3; ++k) {
    groups.push_back(fmt::format(
        "b{}: {{kind: body, density: 900, fill: [box: {{min: [{}, -0.04, -0.02], max: [{}, 0.04, 0.02]}}]}}",
        k, 0.2 * k, 0.2 * (k + 1)));
    stages.push_back(fmt::format("totals: {{name: b{0}, of: b{0}, every: 0.002}}", k));
  }
  const WrittenRun run(dry_scene(3, 1, groups, stages), {}, {}, BOTH_FORMS());
  double taken = 0;
  for (const char* joint : {"j0", "j1", "j2"})
    taken += integral_of(run.column(joint, "time"), run.column(joint, "power"));
  const Numbers energy = energy_of(run, {"b0", "b1", "b2"});
  CHECK(run.last("j2", "travel") > 0.1);
  CHECK(energy.front() - energy.back() == Approx(taken).epsilon(0.005));
}

TEST_CASE("a block on a slanted slider swings as a damped oscillator") {
  const WrittenRun run(dry_scene(
      2, 1, {block}, {"slider: {of: block, axis: [3, 4], stiffness: 1000, damping: 20, every: 0.01}"}));
  const double rest = -0.8 * gravity / 100;
  const double frequency = std::sqrt(99.0);
  Numbers exact = run.column("slider", "time");
  for (double& time : exact)
    time =
        rest * (1 - std::exp(-time) * (std::cos(frequency * time) + std::sin(frequency * time) / frequency));
  CHECK(largest_difference(run.column("slider", "travel"), exact) < 0.002 * -rest);
  // Across the axis it bears the weight.
  CHECK(-0.8 * run.last("slider", "force_x") + 0.6 * run.last("slider", "force_y") ==
        Approx(0.6 * 10 * gravity).epsilon(0.002));
}

TEST_CASE("a limit stops a hinge with no rebound, and bears the weight") {
  const WrittenRun run(
      dry_scene(2, 0.6, {bar}, {"hinge: {of: bar, at: [0, 0], limits: [-0.5, 1], every: step}"}));
  CHECK(std::ranges::min(run.column("hinge", "angle")) > -0.501);
  CHECK(run.last("hinge", "angle") == Approx(-0.5).margin(0.001));
  CHECK(run.last("hinge", "torque") == Approx(20 * gravity * 0.25 * std::cos(0.5)).epsilon(0.005));
  CHECK(integral_of(run.column("hinge", "time"), run.column("hinge", "power")) ==
        Approx(20 * gravity * 0.25 * std::sin(0.5)).epsilon(0.02));
}

TEST_CASE("a slack spring catches a falling block as a rope does") {
  const WrittenRun run(dry_scene(
      2, 0.5, {block},
      {"spring: {of: block, anchor: [0, 1], length: 1.2, slack: true, stiffness: 1e4, every: 0.001}"}));
  const double weight = 10 * gravity;
  const Numbers tensions = run.column("spring", "tension");
  CHECK(std::ranges::min(tensions) == 0);
  CHECK(std::ranges::max(tensions) ==
        Approx(weight * (1 + std::sqrt(1 + 2 * 1e4 * 0.2 / weight))).epsilon(0.005));
  CHECK(std::ranges::min(run.column("spring", "length")) == Approx(1).margin(0.002));
}

TEST_CASE("a hinge on a moving wall carries its body along") {
  WrittenRun run(dry_scene(2, 1,
                           {block,
                            "crane: {kind: wall, fill: [box: {min: [-0.1, 0.3], max: [0.1, 0.4]}], "
                            "motion: {translation: [t^2, 0], rotation: {angle: t^2, center: [0, 0.4]}}}"},
                           {"hinge: {of: block, to: crane, at: [0, 0.1]}"}));
  const Vector one = run.simulation.pose("block").moved({0, 0.1, 0});
  CHECK(one[0] == Approx(1 + 0.3 * std::sin(1)).margin(1e-4));
  CHECK(one[1] == Approx(0.4 - 0.3 * std::cos(1)).margin(1e-4));
}

TEST_CASE("a torque holds a buoyant flap at the angle of statics") {
  const CommandRun run("validation/hinged_flap.yaml", "--set dp=0.02 --set duration=9");
  const auto late_mean = [&](const char* name) {
    const Numbers values = run.column("hinge", name);
    return std::accumulate(values.end() - 75, values.end(), 0.0) / 75;
  };
  CHECK(late_mean("angle") * 180 / std::numbers::pi == Approx(30).margin(1));
  CHECK(late_mean("force_y") == Approx(-500 * gravity * 0.4 * 0.04).epsilon(0.01));
}

TEST_CASE("a joint that cannot be is refused, and a doubtful one is warned of") {
  const auto refuse = [](const std::string& stage, const std::string& cause) {
    check_refusal(
        dry_scene(2, 1, {bar, "post: {kind: wall, fill: [box: {min: [2, 0], max: [2.1, 1]}]}"}, {stage}), {},
        cause);
  };
  refuse("hinge: {of: §barr, at: [0, 0]}", "'bar'");
  refuse("hinge: {of: §post, at: [0, 0]}", "holds a body");
  refuse("hinge: {of: bar, to: §bar, at: [0, 0]}", "joined to itself");
  refuse("hinge: {of: bar, at: [0, 0], limits: §[0.2, 1]}", "zero must lie between");
  refuse("slider: {of: bar, axis: §[0, 0]}", "not all zero");
  refuse("§spring: {of: bar, anchor: [0, 1]}", "would do nothing");

  LoggedScene scene;
  scene.load(dry_scene(2, 1, {bar}, {"hinge: {of: bar, at: [30, 0]}"}));
  CHECK_THAT(scene.warnings, says("scene.yaml:9:26: (30, 0) lies 29.5 m from 'bar'"));
  scene.load(dry_scene(2, 1,
                       {"flap: {kind: body, density: 500, center: [0, 0], lock: [x, y], fill: [box: {min: "
                        "[0, 0], max: [0.04, 0.4]}]}"},
                       {"flow"}));
  CHECK_THAT(scene.warnings, says("'hinge: {of: flap"));
}
