// The choice of the sound speed, and what the scheme does to waves, energy and checkpoints.
#include <fmt/format.h>

#include "flow_run.hpp"
#include "support/logged_scene.hpp"
#include "support/refusals.hpp"

using namespace sphagnum;

namespace {

std::string column_of_water(const std::string& stages, const std::string& down = "-9.81") {
  return fmt::format(R"(
dimensions: 2
spacing: 0.025
gravity: [0, {}]
end_time: 0.3
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [0, 0], max: [0.2, 0.4]}}]}}
  tank: {{kind: wall, fill: [tank: {{min: [0, 0], max: [0.8, 0.6]}}]}}
stages: [{}]
)",
                     down, stages);
}

}  // namespace

TEST_CASE("A scene with no scheme gets flow, which prints the speed of the longest fall") {
  LoggedScene scene;
  scene.load(column_of_water("totals")).run();
  CHECK_THAT(scene.notices,
             says(fmt::format("flow expects a speed of {:.3g} m/s", std::sqrt(2 * gravity * 0.4))));
  CHECK(scene.warnings.empty());
  CHECK(read_table(scene.folder / "out/totals.csv").at("max_x").back() > 0.5);
}

TEST_CASE("The sound speed suits a heavy piston") {
  FlowRun run("piston");
  CHECK(std::ranges::min(run.column("piston", "center_y")) > 0.15 - 0.002);
  CHECK(run.warnings.empty());
}

TEST_CASE("Flow warns when the fluid outgrows the sound speed") {
  LoggedScene scene;
  scene.load(column_of_water("flow: {speed: 0.5}")).run();
  CHECK_THAT(scene.warnings, says("outgrown its sound speed of 5 m/s"));
}

TEST_CASE("Flow asks for a speed that nothing tells, and refuses two") {
  check_refusal(column_of_water("§flow", "0"), {}, "flow: {speed: 1}");
  check_refusal(column_of_water("flow: {speed: 1, sound_speed: §20}"), {}, "leave one out");
}

TEST_CASE("Flow warns of damping that it does not need") {
  LoggedScene scene;
  scene.load(column_of_water("flow, artificial_viscosity"));
  CHECK_THAT(scene.warnings, says("flow needs no 'artificial_viscosity'"));
}

TEST_CASE("Flow warns of fluids that are too unlike") {
  CHECK(FlowRun("oil_on_water", {{"oil_density", "1"}}).warnings.empty());
  CHECK_THAT(FlowRun("oil_on_water", {{"oil_density", "0.01"}}).warnings,
             says("holds only up to about 20000"));
}

TEST_CASE("The internal energy is the work of compression, and only flow's totals have it") {
  const auto totals_under = [](const std::string& scheme) {
    LoggedScene scene;
    scene
        .load(fmt::format(R"(
dimensions: 2
spacing: 0.05
periodic: {{x: [0, 1], y: [0, 1]}}
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [0, 0], max: [1, 1]}}], initial: {{pressure: 1000}}}}
stages: [{}: {{sound_speed: 20}}, totals]
)",
                          scheme))
        .run();
    return read_table(scene.folder / "out/totals.csv");
  };
  // p^2 / (2 rho c^2) in each unit of volume.
  CHECK(totals_under("flow").at("internal_energy")[0] == Approx(1e6 / (2 * 1000 * 400)).epsilon(0.02));
  CHECK(!totals_under("wcsph").contains("internal_energy"));
}

TEST_CASE("A standing wave keeps its height") {
  const TemporaryFolder folder;
  Simulation(test_plugins(), project_file("scenes/validation/standing_wave.yaml"),
             {.parameters = {{"dp", "1 / 32"}, {"periods", "5"}},
              .device = test_device(),
              .output_folder = folder.path()})
      .run();
  // The centre is at an extreme a quarter of a period after the start, and again at the end.
  const Numbers centers = read_table(folder / "water.csv").at("center_x");
  const auto period = static_cast<std::ptrdiff_t>(static_cast<double>(centers.size()) / 5.25);
  const double first = 0.5 - *std::min_element(centers.begin(), centers.begin() + period);
  const double last = 0.5 - *std::min_element(centers.end() - period / 2, centers.end());
  CHECK(std::pow(last / first, 1.0 / 5) == Approx(0.995).margin(0.005));
}

TEST_CASE("Under flow, a restored run repeats itself bit for bit") {
  FlowRun run(GENERATE("log", "channel"));
  Simulation& simulation = run.simulation;
  const auto later = [&] {
    for (int step = 0; step < 40; ++step) simulation.step();
    return simulation.read("water", "position");
  };
  later();
  const Snapshot snapshot = simulation.snapshot();
  const Numbers first = later();
  simulation.restore(snapshot);
  CHECK(largest_difference(later(), first) == 0);
}
