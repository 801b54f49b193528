// Gauges against water whose shape is given.
#include "readings.hpp"

namespace {

/// A tenth of the pool's spacing.
constexpr double gauge_margin = 0.002;

std::string block(const char* name, const char* kind, const char* corners) {
  return fmt::format("  {}: {{kind: {}, density: 1000, fill: [box: {}]}}\n", name, kind, corners);
}

}  // namespace

TEST_CASE("A gauge reads still water from wall to wall, from any height, and along any ray") {
  LoggedScene scene;
  scene
      .load(pool(R"(
  - gauge: {name: across, at: [0, 0], to: [1, 0], count: 138}
  - gauge: {name: raised, at: [[0.3, 0.123], [0.3, 0.49], [0.3, 0.6], [0.3, -0.02]]}
  - gauge: {name: short, at: [0.3, 0.1], length: 0.2345}
  - gauge: {name: slanted, at: [0.1, 0], direction: [3, 4]}
  - gauge: {name: level, at: [0.2, 0.25], direction: [1, 0]}
)"))
      .run();
  const auto table = [&](const std::string& name) {
    return read_table(scene.folder / "out" / (name + ".csv"));
  };
  CHECK(misses(numbered(table("across"), "height"), {0.5}, gauge_margin / 5) == 0);
  CHECK(largest_difference(numbered(table("raised"), "height"), {0.377, 0.01, 0, 0.52}) < gauge_margin);
  CHECK(table("short")["height"][0] == Approx(0.2345));
  CHECK(table("slanted")["height"][0] == Approx(0.625).margin(gauge_margin));
  CHECK(table("level")["height"][0] == Approx(0.8).margin(gauge_margin));
}

TEST_CASE("A gauge counts water and covered solids, and not air, spray or a hull") {
  const std::string things = block("reef", "wall", "{min: [0.1, 0.1], max: [0.3, 0.3]}") +
                             block("hull", "wall", "{min: [0.4, 0.4], max: [0.6, 0.6]}") +
                             block("deck", "wall", "{min: [0.7, 0.6], max: [1, 0.66]}") +
                             block("jet", "fluid", "{min: [0.7, 0.8], max: [0.86, 0.9]}") +
                             block("drop", "fluid", "{min: [0.94, 1000], max: [0.96, 1000.02]}");
  auto table = table_of(
      pool("  - gauge: {at: [[0.2, 0], [0.5, 0], [0.38, 0], [0.78, 0], [0.95, 0]]}", things), "gauge");
  CHECK(largest_difference(numbered(table, "height"), {0.5, 0.4, 0.5, 0.6, 0.5}) < gauge_margin);
}

TEST_CASE("A gauge reads shallow water in 3-D, along a tank's edge and on a periodic boundary") {
  const int layers = GENERATE(1, 2, 5);
  const std::string scene = fmt::format(R"(
dimensions: 3
spacing: 0.1
periodic: {{x: [0, 1]}}
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [0, 0, 0], max: [1, 1, 0.1 * {}]}}]}}
  tank: {{kind: wall, fill: [tank: {{min: [0, 0, 0], max: [1, 1, 1]}}]}}
stages:
)",
                                        layers);
  auto table = table_of(scene + "  - gauge: {at: [[0.55, 0.55, 0], [0, 0.5, 0], [3.02, 1, 0]]}", "gauge");
  CAPTURE(layers, numbered(table, "height"));
  // One layer is thinner than the kernel, and reads an eighth low.
  CHECK(misses(numbered(table, "height"), {0.1 * layers}, layers == 1 ? 0.015 : 0.001) == 0);
  check_refusal(scene + "  - §gauge: {at: [0, 0, 0], direction: [1, 0, 0]}", {}, "'length' below 0.2 m");
}
