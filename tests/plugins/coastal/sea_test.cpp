// What paddles make and absorb. Their theory is checked on the stroke, and the water in short flumes.
#include <fmt/format.h>

#include <complex>
#include <numbers>

#include "plugins/solids/written_run.hpp"
#include "support/logged_scene.hpp"

using namespace sphagnum;

namespace {

constexpr double turn = 2 * std::numbers::pi;
constexpr double depth = 0.4;

double wave_number(double frequency) {
  double k = 1;
  for (int round = 0; round < 200; ++round)
    k = std::sqrt(k * frequency * frequency / gravity / std::tanh(k * depth));
  return k;
}

/// Biesel's ratio of a wave's height to a piston's stroke.
double transfer(double frequency) {
  const double twice = 2 * wave_number(frequency) * depth;
  return 2 * (std::cosh(twice) - 1) / (std::sinh(twice) + twice);
}

/// With `is_frozen` the water is left as it is, so long runs are cheap.
std::string flume(double length, double end_time, const std::string& keys, const std::string& stages,
                  bool is_frozen = false) {
  return fmt::format(R"(dimensions: 2
spacing: 0.04
gravity: [0, -9.81]
end_time: {1}
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [0, 0], max: [{0}, 0.4]}}]}}
  flume: {{kind: wall, fill: [tank: {{min: [-0.8, 0], max: [{0}, 0.72]}}]}}
  paddle: {{kind: wall, fill: [box: {{min: [-0.16, 0], max: [0, 0.72]}}]}}
  mark: {{kind: points, fill: [box: {{min: [1, 1], max: [1.04, 1.04]}}]}}
stages:
  - {4}
  - wave_maker: {{paddle: paddle, {2}}}
{3})",
                     length, end_time, keys, stages,
                     is_frozen ? "integrate: {time_step: 0.02, groups: mark}" : "flow");
}

struct Record {
  Numbers times;
  Numbers values;

  /// The a of Re(a exp(i frequency t)) between two times, through Hann's window.
  std::complex<double> phasor(double frequency, double from, double to) const {
    std::complex<double> sum;
    for (std::size_t k = 1; k < times.size(); ++k) {
      if (times[k] < from || times[k] > to) continue;
      const double weight = 1 - std::cos(turn * (times[k] - from) / (to - from));
      sum += weight * values[k] * std::polar(times[k] - times[k - 1], -frequency * times[k]);
    }
    return 2.0 * sum / (to - from);
  }
};

Record stroke_of(LoggedScene& scene, const std::string& keys, double end_time) {
  Simulation simulation = scene.load(flume(0.4, end_time, keys, "", true));
  const double start = simulation.pose("paddle").center[0];
  Record record;
  while (simulation.step()) {
    record.times.push_back(simulation.time());
    record.values.push_back(simulation.pose("paddle").center[0] - start);
  }
  return record;
}

Record gauge_of(const std::filesystem::path& folder, const std::string& column) {
  auto table = read_table(folder / "gauge.csv");
  for (double& height : table.at(column)) height -= depth;
  return {table.at("time"), table.at(column)};
}

/// A table of the elevation of two sines, of 4 and of 5 rad/s.
std::string two_sines(double amplitude) {
  std::string text = "time,elevation\n";
  for (int row = 0; row <= 2000; ++row)
    text +=
        fmt::format("{},{}\n", 0.05 * row, amplitude * (std::cos(4 * 0.05 * row) + std::sin(5 * 0.05 * row)));
  return text;
}

}  // namespace

TEST_CASE("an absorbing paddle keeps its waves' height before a wall") {
  const double frequency = turn / 1.5;
  const double wavelength = turn / wave_number(frequency);
  const double length = 0.04 * std::round(GENERATE(1.0, 0.75) * wavelength / 0.04);
  const WrittenRun run(
      flume(length, 18, "height: 0.05, period: 1.5, absorb: true",
            fmt::format("  - gauge: {{at: [[{}, 0], [{}, 0]], every: 0.03}}\n", 0.8, 0.8 + wavelength / 4)));
  // A quarter of a wavelength apart, the returning wave cancels.
  const auto at = [&](const char* column) {
    return gauge_of(run.folder.path(), column).phasor(frequency, 12, 18);
  };
  CHECK(std::abs(at("height_0") + std::complex(0.0, 1.0) * at("height_1")) == Approx(0.05).epsilon(0.05));
}

TEST_CASE("an absorbing paddle makes a record appear before a wall, doubled and on time") {
  LoggedScene scene;
  scene.folder.write("sea.csv", two_sines(0.012));
  scene
      .load(flume(2, 22, "spectrum: record, file: sea.csv, at: [2, 0], absorb: true",
                  "  - gauge: {at: [2, 0], every: 0.03}\n"))
      .run();
  const Record wall = gauge_of(scene.folder / "out", "height");
  CHECK(std::abs(wall.phasor(4, 22 - 2 * turn, 22) / 0.024 - 1.0) < 0.12);
  CHECK(std::abs(wall.phasor(5, 22 - 2 * turn, 22) / 0.024 + std::complex(0.0, 1.0)) < 0.12);
}

TEST_CASE("an absorbing paddle brings a JONSWAP sea to a wall with its Hm0") {
  const WrittenRun run(flume(2, 130, "spectrum: jonswap, height: 0.04, period: 1.5, at: [2, 0], absorb: true",
                             "  - gauge: {at: [2, 0], every: 0.05}\n"));
  const Numbers elevations = gauge_of(run.folder.path(), "height").values;
  const auto count = static_cast<double>(elevations.size());
  const double mean = std::reduce(elevations.begin(), elevations.end()) / count;
  const double variance =
      std::inner_product(elevations.begin(), elevations.end(), elevations.begin(), 0.0) / count - mean * mean;
  // The wall doubles it.
  CHECK(4 * std::sqrt(variance) / 2 == Approx(0.04).epsilon(0.05));
}

TEST_CASE("a solitary wave has its height and its speed, and runs up a wall as theory says") {
  const WrittenRun run(
      flume(6, 4.8, "spectrum: solitary, height: 0.1",
            "  - gauge: {at: [[1.5, 0], [3.5, 0]], every: 0.005}\n  - runup: {on: flume, every: 0.02}\n"));
  const auto crest = [&](const char* column) {
    const auto [times, heights] = gauge_of(run.folder.path(), column);
    double moment = 0;
    double sum = 0;
    for (std::size_t k = 0; k < times.size(); ++k) {
      moment += times[k] * std::max(heights[k] - 0.05, 0.0);
      sum += std::max(heights[k] - 0.05, 0.0);
    }
    return std::pair(moment / sum, std::ranges::max(heights));
  };
  CHECK(crest("height_1").second == Approx(0.1).epsilon(0.05));
  CHECK(2 / (crest("height_1").first - crest("height_0").first) ==
        Approx(std::sqrt(gravity * 0.5)).epsilon(0.02));
  // Su and Mirie (1980), for a quarter of the depth.
  CHECK(std::ranges::max(run.column("runup", "height")) ==
        Approx(depth * (1.5 + 0.5 / 16 + 0.75 / 64)).margin(0.02));
}

TEST_CASE("a focused wave has its crest at the place and the time given") {
  const WrittenRun run(
      flume(6, 8, "spectrum: focused, height: 0.04, period: 1.5, at: [2, 0], time: 7",
            "  - absorber: {at: [3, 0], length: 3}\n  - gauge: {at: [2, 0], every: 0.01}\n"));
  const auto [times, heights] = gauge_of(run.folder.path(), "height");
  const auto highest = std::ranges::max_element(heights);
  CHECK(*highest == Approx(0.04).epsilon(0.12));
  CHECK(times[static_cast<std::size_t>(highest - heights.begin())] == Approx(7).margin(0.06));
}

TEST_CASE("waves have their height at the place given, however they fade on their way") {
  const WrittenRun run(
      flume(7.2, 13, "height: 0.05, period: 1.2, at: [4.5, 0]",
            "  - absorber: {at: [5.2, 0], length: 2}\n  - gauge: {at: [[0.8, 0], [4.5, 0]], every: 0.03}\n"));
  const auto height = [&](const char* column) {
    return 2 * std::abs(gauge_of(run.folder.path(), column).phasor(turn / 1.2, 8.2, 13));
  };
  CHECK(height("height_0") > 0.052);
  CHECK(height("height_1") == Approx(0.05).epsilon(0.05));
}

TEST_CASE("a spectrum from a table gives a stroke with its variance") {
  LoggedScene scene;
  scene.folder.write("spectrum.csv", GENERATE("frequency,density\n0.6,0\n0.65,0.004\n0.7,0\n",
                                              "f (Hz);S (cm2/Hz)\r\n0,6;0\r\n0,65;40\r\n0,7;0\r\n"));
  const Numbers travels =
      stroke_of(scene, "spectrum: table, file: spectrum.csv, second_order: false", 300).values;
  const double variance = std::inner_product(travels.begin(), travels.end(), travels.begin(), 0.0) /
                          static_cast<double>(travels.size());
  CHECK(std::sqrt(variance) * transfer(0.65 * turn) == Approx(std::sqrt(0.0002)).epsilon(0.05));
}

TEST_CASE("a piston sweeps the volume of the long wave that is bound to a group") {
  LoggedScene scene;
  const double amplitude = 0.02;
  scene.folder.write("sea.csv", two_sines(amplitude));
  const std::complex<double> travel =
      stroke_of(scene, "spectrum: record, file: sea.csv", 90).phasor(1, 20, 20 + 10 * turn);
  // Longuet-Higgins and Stewart's set-down, for a narrow band, below a square of the envelope of 2 a^2 (1 +
  // sin t).
  const double k = wave_number(4.5);
  const double group_speed = 1 / (wave_number(5) - wave_number(4));
  const double set_down = -gravity * amplitude * amplitude * (2 * group_speed * k / 4.5 - 0.5) /
                          (gravity * depth - group_speed * group_speed);
  // The bound wave's flux is that times the group's speed. The paddle's own sweep through the waves takes a
  // small part.
  const double own = amplitude * amplitude / transfer(4.5) / depth;
  CHECK(travel.real() == Approx(-set_down * group_speed / depth).margin(1.5 * own));
  CHECK(std::abs(travel.imag()) < 1.5 * own);
}

TEST_CASE("a sea that lacks a key, or a record that ends too early, is refused") {
  LoggedScene scene;
  scene.folder.write("sea.csv", two_sines(0.01));
  CHECK_THROWS_WITH(stroke_of(scene, "spectrum: record, file: sea.csv", 101),
                    says("scene.yaml:13:") && says("from 0 to 100 s"));
  CHECK_THROWS_WITH(stroke_of(scene, "spectrum: solitary, height: 0.1, period: 2", 1),
                    says("has no 'period'"));
  CHECK_THROWS_WITH(stroke_of(scene, "spectrum: focused, height: 0.1, period: 2", 1),
                    says("needs the key 'at'"));
}
