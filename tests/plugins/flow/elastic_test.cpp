// Elastic solids, by themselves and in a fluid. tools/validate has the long and fine forms of these.
#include <fmt/format.h>

#include <numbers>

#include "flow_run.hpp"
#include "support/refusals.hpp"

using namespace sphagnum;

namespace {

std::string bar_with(const std::string& keys, const std::string& stages = "flow") {
  return fmt::format(R"(
dimensions: 2
spacing: 0.01
end_time: 0.01
groups:
  bar: {{kind: elastic, density: 1000, fill: [box: {{min: [0, 0], max: [0.2, 0.04]}}], {}}}
  floor: {{kind: wall, fill: [box: {{min: [-1, -0.1], max: [1, -0.07]}}]}}
stages: [{}]
)",
                     keys, stages);
}

/// A scene's text as a file, under a name that FlowRun takes.
struct WrittenScene {
  explicit WrittenScene(const std::string& text)
      : name(folder.write("scene.yaml", text).replace_extension()) {}

  TemporaryFolder folder;
  std::string name;
};

}  // namespace

TEST_CASE("A clamped plate swings with the period of thin-plate theory, and keeps its energy") {
  const auto [angle, spacing] = GENERATE(table<const char*, const char*>({{"0", "0.004"}, {"25", "0.002"}}));
  FlowRun run =
      validation_run("oscillating_plate", {{"angle", angle}, {"dp", spacing}, {"duration", "0.45"}});
  CHECK(period_of(run.column("tip", "time"), run.column("tip", "displacement_y")) ==
        Approx(0.254).epsilon(0.04));
  const Numbers energies = run.energies({"totals"});
  CHECK(std::ranges::min(energies) == Approx(std::ranges::max(energies)).epsilon(1e-3));
  CHECK(run.warnings.empty());
}

TEST_CASE("Turek and Hron's beam sags by a fifth of its length, and its clamp bears its weight") {
  FlowRun run = validation_run("hanging_beam", {{"dp", "0.004"}, {"damping", "14"}, {"duration", "1.5"}});
  CHECK(run.last("tip", "displacement_x") == Approx(-7.187e-3).epsilon(0.03));
  CHECK(run.last("tip", "displacement_y") == Approx(-66.10e-3).epsilon(0.03));
  CHECK(run.last("clamp", "force_y") == Approx(-2 * 1000 * 0.37 * 0.02).epsilon(0.005));
}

TEST_CASE("A spinning disc keeps its angular momentum, and has the centrifugal stress") {
  FlowRun run = validation_run("spinning_disc", {{"dp", "0.01"}, {"turns", "2"}});
  CHECK(run.last("angular_momentum", "total") ==
        Approx(run.column("angular_momentum", "total").front()).epsilon(1e-4));
  CHECK(run.settled("middle", "stress_xx") == Approx(2.4 / 5.6 * 1000 * 4).epsilon(0.05));
}

TEST_CASE("A clamp on a wall that speeds up bends a post by a few hundredths of a spacing") {
  FlowRun run("shaken_post");
  const double load = 1000 * 0.02 * 2;
  const double stiffness = 1e8 * std::pow(0.02, 3) / 12;
  CHECK(0.01 - run.last("tip", "displacement_x") ==
        Approx(load * std::pow(0.2, 4) / (8 * stiffness)).epsilon(0.04));
  CHECK(run.last("root", "force_x") == Approx(-load * 0.21).epsilon(0.01));
  CHECK(run.last("root", "torque") == Approx(load * 0.2 * 0.1).epsilon(0.01));
}

TEST_CASE("Taylor's bar spreads at its foot, and its energy of motion is spent") {
  FlowRun run = validation_run("taylor_bar", {});
  // Four particles to the radius leave the foot up to a tenth too narrow.
  CHECK(run.last("bar", "position_x_side") == Approx(7.05e-3).epsilon(0.1));
  CHECK(run.last("bar", "position_z_top") == Approx(21.4e-3).epsilon(0.03));
  CHECK(run.last("totals", "kinetic_energy") < 0.01 * run.column("totals", "kinetic_energy").front());
}

TEST_CASE("Water bends an aluminium plate by 69 micrometres, in single precision") {
  FlowRun run = validation_run("water_on_plate", {{"dp", "0.05"}, {"finer", "4"}, {"duration", "0.2"}});
  CHECK(run.settled("middle", "displacement_y") == Approx(-68.6e-6).epsilon(0.07));
}

TEST_CASE("A plate that is thinner than the spacing keeps two levels apart, and bears their difference") {
  FlowRun run("divider");
  const double load = 1000 * gravity * (0.15 * 0.15 - 0.08 * 0.08) / 2;
  CHECK(run.settled("load", "force_x") == Approx(load).epsilon(0.07));
  CHECK(run.settled("clamp", "force_x") == Approx(run.settled("load", "force_x")).epsilon(0.01));
  CHECK(std::ranges::max(run.column("high", "max_x")) < 0.15);
  CHECK(std::ranges::min(run.column("low", "min_x")) > 0.158);
  CHECK(run.last("high", "velocity_max") < 0.03 * std::sqrt(gravity * 0.15));
}

TEST_CASE("A rubber disc hits a block of any kind, does not pass it, and loses the momentum that it gives") {
  const std::string other =
      GENERATE("fluid", "body", "elastic, youngs_modulus: 2e6, poisson_ratio: 0.3",
               "soil, youngs_modulus: 1e6, poisson_ratio: 0.3, friction_angle: 30, cohesion: 1e4");
  CAPTURE(other);
  const WrittenScene scene(fmt::format(R"(
dimensions: 2
spacing: 0.01
end_time: 0.15
groups:
  disc:
    kind: elastic
    density: 1100
    youngs_modulus: 1e6
    poisson_ratio: 0.4
    model: neo_hookean
    spacing: 0.007
    fill: [sphere: {{center: [-0.103, 0.011], radius: 0.06}}]
    initial: {{velocity: [1 - 3 * (y - 0.011), 3 * (x + 0.103)]}}
  other: {{kind: {}, density: 1000, fill: [box: {{min: [0, -0.1], max: [0.1, 0.1]}}]}}
stages:
  - totals: {{name: disc, of: disc, every: 0.01}}
  - totals: {{name: other, of: other, every: 0.01}}
)",
                                       other));
  FlowRun run(scene.name);
  const double momentum = run.column("disc", "momentum_x").front();
  CHECK(run.change("other", "momentum_x") > 0.2 * momentum);
  CHECK(run.change("disc", "momentum_x") + run.change("other", "momentum_x") ==
        Approx(0).margin(2e-3 * momentum));
  CHECK(run.last("disc", "center_x") < run.last("other", "center_x"));
  CHECK(greatest_rise(run.energies({"disc", "other"})) < 0.25);
}

TEST_CASE("An elastic block stays on a slope below its angle of friction, and slides above it") {
  const auto travel = [](double friction) {
    return FlowRun("block_on_slope", {{"friction", std::to_string(friction)}}).change("totals", "center_x");
  };
  CHECK(travel(0.8) < 2e-4);
  CHECK(travel(0.1) == Approx(gravity * (std::sin(0.3) - 0.1 * std::cos(0.3)) * 0.3 * 0.3 / 2).epsilon(0.05));
}

TEST_CASE("A probe on an elastic solid is dry once its point has left the domain") {
  const WrittenScene scene(bar_with("youngs_modulus: 1e6, poisson_ratio: 0.3, initial: {velocity: [10, 0]}",
                                    "probe: {name: ends, at: [[0, 0.02], [0.2, 0.02]], follow: bar, "
                                    "fields: displacement, every: 0.01}") +
                           "domain: {min: [-2, -1], max: [0.25, 1]}");
  FlowRun run(scene.name);
  CHECK(run.last("ends", "displacement_x_0") == Approx(0.1).epsilon(1e-3));
  CHECK(run.last("ends", "wet_0") == 1);
  CHECK(run.last("ends", "displacement_x_1") == 0);
  CHECK(run.last("ends", "wet_1") == 0);
}

TEST_CASE("Constants that look like another unit, and a clamp that holds everything, are warned of") {
  const auto warnings = [](const std::string& keys) {
    const WrittenScene scene(bar_with("youngs_modulus: 2e11, poisson_ratio: 0.3, " + keys));
    return FlowRun(scene.name).warnings;
  };
  CHECK_THAT(warnings("yield_stress: 250"), says("not in MPa"));
  CHECK_THAT(warnings("clamp: [box: {min: [-1, -1], max: [1, 1]}]"), says("cannot bend"));
  CHECK(warnings("yield_stress: 250e6").empty());
}

TEST_CASE("A part with too few particles across is warned of, with the spacing that it needs") {
  const FlowRun run = validation_run("hanging_beam", {{"dp", "0.01"}});
  CHECK_THAT(run.warnings, says("has only 2 particles across") && says("'spacing' of 0.005"));
}

TEST_CASE("A particle that turns inside out ends the run, with its place") {
  Simulation simulation =
      load_scene(bar_with("youngs_modulus: 1e4, poisson_ratio: 0.3, initial: {velocity: [-200 * x, 0]}"));
  CHECK_THROWS_WITH(simulation.run(), says("of 'bar'") && says("has turned inside out"));
}

TEST_CASE("An elastic solid refuses impossible constants at their place") {
  const auto check = [](const std::string& keys, const std::string& remedy) {
    check_refusal(bar_with("youngs_modulus: 1e6, " + keys), {}, remedy);
  };
  check("poisson_ratio: §0.5", "for rubber take 0.45");
  check("poisson_ratio: 0.3, hardening: §1e4", "give it a 'yield_stress'");
  check("poisson_ratio: 0.3, yield_stress: §2e6", "give both in Pa");
  check("poisson_ratio: 0.3, spacing: §0.02", "not coarser");
  check("poisson_ratio: 0.3, clamp_to: §floor", "under 'clamp'");
  check("poisson_ratio: 0.3, clamp: §[box: {min: [1, 1], max: [2, 2]}]", "hold no particle");
  check("poisson_ratio: 0.3, initial: {displacement: §[0.1, 0]}", "starts unstrained");
  check_refusal(bar_with("youngs_modulus: §-1, poisson_ratio: 0.3"), {}, "youngs_modulus");
  check_refusal(bar_with("youngs_modulus: 1e6, poisson_ratio: 0.3", "flow, force: {of: bar, clamp: §true}"),
                {}, "has no 'clamp'");
}

TEST_CASE("Neither a host nor a term adds particles to an elastic solid or takes any away") {
  const std::string keys = "youngs_modulus: 1e6, poisson_ratio: 0.3";
  const auto names_the_cause = says("keeps the neighbours that it started with");
  Simulation simulation = load_scene(bar_with(keys));
  CHECK_THROWS_WITH(simulation.add_particles("bar", {0.205, 0.005}), names_the_cause);
  CHECK_THROWS_WITH(simulation.remove_particles("bar", {0}), names_the_cause);
  CHECK_THROWS_WITH(simulation.write("bar", "position", {0, 0}), names_the_cause);
  CHECK_THROWS_WITH(load_scene(bar_with(keys, "flow, cut: {groups: bar}"), {"name: cut\nremove: t > 0"}),
                    names_the_cause);
}
