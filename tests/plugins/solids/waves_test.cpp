// The wave maker's paddle against linear theory, and the absorber in a flume.
#include <fmt/format.h>

#include <complex>
#include <numbers>

#include "support/logged_scene.hpp"
#include "support/refusals.hpp"
#include "written_run.hpp"

using namespace sphagnum;

namespace {

/// Water 1 m deep. Its scheme leaves it be, so long runs are cheap.
std::string paddle_scene(const std::string& stage, const std::string& tank_start = "-1") {
  return fmt::format(R"(dimensions: 2
spacing: 0.05
gravity: [0, -9.81]
end_time: 400
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [0, 0], max: [0.3, 1]}}]}}
  tank: {{kind: wall, fill: [box: {{min: [{}, -0.1], max: [0.3, 0]}}]}}
  paddle: {{kind: wall, fill: [box: {{min: [-0.1, 0], max: [0, 1.5]}}]}}
  mark: {{kind: points, fill: [box: {{min: [5, 0], max: [5.05, 0.05]}}]}}
stages:
  - integrate: {{time_step: 0.05, groups: mark}}
  - {}
)",
                     tank_start, stage);
}

/// The paddle's travel at a height of 0.975 m, and its derivatives, at each step from 5 s to `end`.
std::map<std::string, Numbers> paddle_record(const std::string& keys, double end) {
  Simulation simulation = load_scene(paddle_scene("wave_maker: {paddle: paddle, " + keys + "}"));
  const Group& paddle = simulation.group("paddle");
  const std::vector<Vector> places = paddle.position().read_vectors();
  const auto index = static_cast<std::size_t>(
      std::ranges::find_if(places,
                           [](const Vector& at) { return at[0] > -0.05 && std::abs(at[1] - 0.975) < 0.01; }) -
      places.begin());
  std::map<std::string, Numbers> record;
  while (simulation.time() < end && simulation.step()) {
    if (simulation.time() < 5) continue;
    record["time"].push_back(simulation.time());
    for (const char* field : {"position", "velocity", "acceleration"})
      record[field].push_back(by_id(paddle, field).at(2 * index));
  }
  return record;
}

std::complex<double> phasor_of(const Numbers& times, const Numbers& values, double frequency) {
  std::complex<double> sum;
  for (std::size_t k = 1; k < times.size(); ++k)
    sum += values[k] * std::polar(times[k] - times[k - 1], frequency * times[k]);
  return 2.0 * sum / (times.back() - times.front());
}

}  // namespace

TEST_CASE("a paddle's stroke is that of the textbooks") {
  // Dean and Dalrymple's forms, for k depth = 1.
  const double frequency = std::sqrt(gravity * std::tanh(1));
  const double piston = 2 * (std::cosh(2) - 1) / (std::sinh(2) + 2);
  const double flap = 4 * std::sinh(1) * (std::sinh(1) - std::cosh(1) + 1) / (std::sinh(2) + 2);
  const double period = 2 * std::numbers::pi / frequency;
  for (const bool is_flap : {false, true}) {
    auto record =
        paddle_record(fmt::format("height: 0.05, period: {}, type: {}", period, is_flap ? "flap" : "piston"),
                      5 + 20 * period);
    const double amplitude = is_flap ? 0.975 * 0.025 / flap : 0.025 / piston;
    const auto of = [&](const char* field) { return phasor_of(record["time"], record[field], frequency); };
    const std::complex<double> derivative(0, -frequency);
    CHECK(std::abs(std::abs(of("position")) / amplitude - 1) < 0.005);
    CHECK(std::abs(of("velocity") / of("position") / derivative - 1.0) < 0.005);
    CHECK(std::abs(of("acceleration") / of("velocity") / derivative - 1.0) < 0.005);
  }
}

TEST_CASE("a paddle follows its sine to the last digits, however the steps fall") {
  const double frequency = 2 * std::numbers::pi / 1.37;
  auto record = paddle_record("height: 0.05, period: 1.37, second_order: false", 40);
  // Speed and acceleration turn as one complex number, at the wave's frequency.
  const auto start_of = [&](std::size_t k) {
    return std::complex(record["velocity"][k], -record["acceleration"][k] / frequency) *
           std::polar(1.0, -frequency * record["time"][k]);
  };
  double worst = 0;
  for (std::size_t k = 1; k < record["time"].size(); ++k)
    worst = std::max(worst, std::abs(start_of(k) / start_of(0) - 1.0));
  CHECK(worst < 1e-6);
}

TEST_CASE("a sea follows its seed, and has the significant height") {
  // So long a wave has the transfer function k depth = frequency sqrt(depth / g), so the paddle's speed is
  // the elevation times sqrt(g / depth).
  const std::string sea = "height: 0.02, period: 10, ramp: 1, depth: 0.2, spectrum: jonswap, seed: ";
  const Numbers speeds = paddle_record(sea + "1", 400)["velocity"];
  const double variance = std::inner_product(speeds.begin(), speeds.end(), speeds.begin(), 0.0) /
                          static_cast<double>(speeds.size());
  // Forty waves are a small sample.
  CHECK(std::abs(4 * std::sqrt(variance * 0.2 / gravity) / 0.02 - 1) < 0.2);
  CHECK(paddle_record(sea + "1", 6)["velocity"].at(0) == speeds[0]);
  CHECK(paddle_record(sea + "2", 6)["velocity"].at(0) != speeds[0]);
}

TEST_CASE("a wave maker warns of what will go wrong") {
  const auto warnings = [](const std::string& keys, const std::string& tank_start = "-1") {
    LoggedScene scene;
    scene.load(paddle_scene("wave_maker: {paddle: paddle, " + keys + "}", tank_start));
    return scene.warnings;
  };
  CHECK_THAT(warnings("height: 0.25, period: 2"), !says("waves") && !says("escape"));
  CHECK_THAT(warnings("height: 0.3, period: 1"), says("will break"));
  CHECK_THAT(warnings("height: 0.25, period: 5"), says("cnoidal"));
  CHECK_THAT(warnings("height: 0.1, period: 2"), says("only 2 spacings high"));
  CHECK_THAT(warnings("height: 0.25, period: 2", "-0.05"), says("water will escape"));
}

TEST_CASE("bad waves are refused") {
  const auto refused = [](const std::string& stage, const std::string& cause) {
    check_refusal(paddle_scene(stage), {}, cause);
  };
  refused("wave_maker: {paddle: §water, height: 0.2, period: 2}", "is no wall");
  refused("wave_maker: {paddle: paddle, height: 0.2, period: 2, direction: §[-1, 0]}", "no fluid before");
  refused("wave_maker: {paddle: paddle, height: 0.2, period: 2, direction: §[0, 1]}", "must travel level");
  refused("wave_maker: {paddle: paddle, height: 0.2, period: 2, seed: §3}", "spectrum: jonswap");
  refused("absorber: {at: [0, 0], length: 1, direction: §[0, 0]}", "must not be zero");
}

TEST_CASE("a coarse flume makes the ordered waves, and absorbs them") {
  const WrittenRun run(read_file(project_file("scenes/validation/waves_piston.yaml")),
                       {{"dp", "0.05"}, {"periods", "9"}});
  Numbers times = run.column("gauges", "time");
  const auto first = std::ranges::lower_bound(times, 7 * 1.5) - times.begin();
  times.erase(times.begin(), times.begin() + first);
  std::complex<double> incident;
  std::complex<double> reflected;
  for (int gauge = 0; gauge < 8; ++gauge) {
    Numbers heights = run.column("gauges", fmt::format("height_{}", gauge));
    heights.erase(heights.begin(), heights.begin() + first);
    for (double& height : heights) height -= 0.5;
    const std::complex<double> phasor = phasor_of(times, heights, 2 * std::numbers::pi / 1.5);
    incident += phasor * std::polar(0.125, -gauge * std::numbers::pi / 4);
    reflected += phasor * std::polar(0.125, gauge * std::numbers::pi / 4);
  }
  // The waves are only two spacings high here, and fade faster than in the validation.
  CHECK(std::abs(2 * std::abs(incident) / 0.1 - 1) < 0.15);
  CHECK(std::abs(reflected / incident) < 0.1);
}

TEST_CASE("an absorber lets its current pass, and drags on the rest, far from the origin too") {
  Simulation simulation = load_scene(R"(dimensions: 3
spacing: 0.1
gravity: [0, 0, -9.81]
groups:
  dust:
    kind: points
    fill: [box: {min: [0, 5e6, 0], max: [0.1, 5e6 + 0.8, 0.1]}]
    initial: {velocity: [0.5, -2, 0]}
stages:
  - integrate: {time_step: 0.01}
  - absorber: {at: [0, 5e6 + 0.4, 0], direction: [0, -3, 0], length: 0.4, current: [0, -2, 0]}
)");
  simulation.run();
  const Numbers accelerations = by_id(simulation.group("dust"), "acceleration");
  REQUIRE(accelerations.size() == 24);
  for (std::size_t k = 0; k < 8; ++k) {
    const double share = std::max(0.0, (3.5 - static_cast<double>(k)) / 4);
    CHECK(std::abs(accelerations[3 * k] + 0.5 * 3 * std::sqrt(gravity / 0.4) * share * share) < 1e-3);
    CHECK(accelerations[3 * k + 1] == 0);
  }
}
