// What openings do to a flow, against exact solutions.
#include <fmt/format.h>

#include <numbers>
#include <set>

#include "opening_runs.hpp"

namespace {

using std::numbers::pi;

/// A channel of 4 by 1 m, with no gravity.
std::string channel(const std::string& inlet, double end_time) {
  return fmt::format(R"yaml(
dimensions: 2
spacing: 1 / 16
end_time: {}
groups:
  oil: {{kind: fluid, density: 1, fill: [box: {{min: [0, 0], max: [4, 1]}}]}}
  plates: {{kind: wall, fill: [tank: {{min: [0, 0], max: [4, 1], open: [-x, +x]}}]}}
stages:
  - wcsph: {{sound_speed: 12, background_pressure: 4}}
  - viscosity: {{kinematic: 0.2}}
  - density_diffusion
  - shifting
  - inlet: {{from: [0, 0], to: [0, 1], direction: [1, 0], {}, every: 0.05}}
  - outlet: {{from: [4, 1], to: [4, 0], direction: [1, 0], every: 0.05}}
  - totals: {{every: 0.05}})yaml",
                     end_time, inlet);
}

}  // namespace

TEST_CASE("A pressure drives Poiseuille's flow, and then drives it back through both openings") {
  LoggedScene scene;
  // The gradient that gives a peak of 0.5 m/s, and so a momentum of 4 / 3.
  scene.load(channel("pressure: 4 + 0.8 * 4 * (1 - 2 * (t > 3))", 6.5)).run();
  const Columns totals = table_of(scene.folder, "totals");
  const double forward = since(totals, "momentum_x", 2.9)[0];
  CHECK(forward == Approx(4.0 / 3).epsilon(0.06));
  CHECK(totals.at("momentum_x").back() == Approx(-4.0 / 3).epsilon(0.06));
  CHECK(table_of(scene.folder, "inlet").at("count_out").back() > 100);
  CHECK(table_of(scene.folder, "outlet").at("count_in").back() > 100);
  CHECK(misses(totals.at("count"), {1024}, 32) == 0);
  check_balance(scene.folder, "totals");
}

TEST_CASE("An inlet, an outlet and a probe give the same bits in each of their six orders") {
  const std::string whole = channel("pressure: 4 + 0.8 * 4 * (1 - 2 * (t > 3))", 1) + "\n";
  const std::size_t inlet = whole.find("  - inlet");
  const std::size_t outlet = whole.find("  - outlet");
  const std::size_t totals = whole.find("  - totals");
  std::array<std::string, 3> stages{whole.substr(inlet, outlet - inlet),
                                    whole.substr(outlet, totals - outlet),
                                    "  - probe: {at: [[0, 0.5], [4, 0.5]], every: step}\n"};
  std::set<std::string> results;
  do {
    LoggedScene scene;
    scene.load(whole.substr(0, inlet) + stages[0] + stages[1] + stages[2]).run();
    REQUIRE(table_of(scene.folder, "outlet").at("count_out").back() > 0);
    std::string tables;
    for (const char* name : {"inlet.csv", "outlet.csv", "probe.csv"})
      tables += sphagnum::read_file(scene.folder / "out" / name);
    results.insert(tables);
  } while (std::ranges::next_permutation(stages).found);
  CHECK(results.size() == 1);
}

TEST_CASE("Terms and kernel plugins have all their neighbours at an opening, and sound leaves through it") {
  LoggedScene scene;
  // The second pass needs the first one's results beyond the opening too.
  scene.folder.write("cover.yaml", R"yaml(
name: cover
fields: {once: {scratch: true}, twice: {scratch: true}}
passes:
  - pair: i.once += spacing^2 * w
    after: i.once += spacing^2 * kernel(0)
  - pair: i.twice += spacing^2 * w * j.once
    after: i.twice += spacing^2 * kernel(0) * i.once)yaml");
  scene.folder.write("native.yaml",
                     "{name: native, source: native.cl, passes: [cover], start: [mark],\n fields: {sum: "
                     "{scratch: true}, mark: {}}}");
  scene.folder.write("native.cl", R"cl(
kernel void cover(PARTICLES, NEIGHBORS, global const real* j_once, global real* sum, real spacing) {
  FOR_PARTICLES(i) { FOR_NEIGHBORS(i, j, pair) sum[i] += spacing * spacing * pair.w * j_once[j]; }
}
kernel void mark(PARTICLES, global real* mark, real spacing) { FOR_PARTICLES(i) mark[i] = spacing; })cl");
  // The pressure is that of the slowest standing wave, whose period is 0.4 s.
  auto simulation = scene.load(R"yaml(
dimensions: 2
spacing: 0.025
end_time: 2
periodic: {y: [0, 0.2]}
plugins: [cover.yaml, native.yaml]
groups:
  air: {kind: fluid, density: 1, fill: [box: {min: [0, 0], max: [1, 0.2]}], initial: {velocity: [0.7, 0], pressure: 0.5 * cos(pi * x / 2)}}
stages:
  - cover
  - native
  - free_surface
  - wcsph: {sound_speed: 10}
  - density_diffusion
  - inlet: {from: [0, 0], to: [0, 0.2], direction: [1, 0], velocity: [0.7, 0]}
  - outlet: {from: [1, 0], to: [1, 0.2], direction: [1, 0]})yaml");
  const sphagnum::Group& air = simulation.group("air");
  while (simulation.time() < 1) simulation.step();
  const std::size_t bytes = simulation.statistics().peak_device_bytes;
  const std::size_t builds = simulation.statistics().list_builds;
  CHECK(misses(by_id(air, "pressure"), {0}, 0.05) == 0);
  while (simulation.time() < 1.99) simulation.step();
  CHECK(simulation.statistics().peak_device_bytes == bytes);
  // At most one for each spacing or so of travel.
  CHECK(simulation.statistics().list_builds - builds <= 35);
  simulation.run();
  CHECK(misses(by_id(air, "pressure"), {0}, 0.025) == 0);
  CHECK(misses(by_id(air, "velocity"), {0.7, 0}, 0.005) == 0);
  CHECK(misses(by_id(air, "twice"), {1}, 0.02) == 0);
  // Wendland's kernel leaves the particle itself this share.
  CHECK(misses(by_id(air, "sum"), {1 - 7 / (4 * pi * 1.5 * 1.5)}, 0.02) == 0);
  CHECK(misses(by_id(air, "free_surface"), {0}, 0) == 0);
  CHECK(misses(by_id(air, "mark"), {0.025}, 1e-8) == 0);
}

TEST_CASE("A group that starts empty is filled by a round, slanting jet far from zero, and drains again") {
  LoggedScene scene;
  scene.folder.write(
      "carry.yaml",
      "{name: carry, fields: {age: {}, batch: {type: integer}}, start: i.age = 100, step: i.age += dt}");
  auto simulation = scene.load(R"yaml(
parameters: {far: 5e6}
dimensions: 3
spacing: 0.01
precision: double
end_time: 0.35
plugins: [carry.yaml]
groups:
  water: {kind: fluid, density: 1000, initial: {heat: 7, dye: 0}}
stages:
  - wcsph: {sound_speed: 10}
  - carry
  - body_force: {acceleration: "vector(1, 2, 2) * 10 * (t > 0.15)"}
  - inlet:
      center: [far, 0, 0]
      radius: 0.03
      direction: [1, 2, 2]
      velocity: vector(1, 2, 2) / 3 * (t < 0.15)
      fields: {dye: x - far, batch: 3}
      every: 0.05
  - outlet: {from: [far + 0.04 + 0.1, 0.08 - 0.1, 0.08 + 0.05], to: [far + 0.04 - 0.1, 0.08 + 0.1, 0.08 - 0.05], direction: [1, 2, 2], every: 0.05}
  - totals: {every: 0.05}
  - vtk: {every: 0.35})yaml");
  const sphagnum::Group& water = simulation.group("water");
  while (simulation.time() < 0.1) simulation.step();
  CHECK(static_cast<double>(water.size()) == Approx(pi * 3 * 3 * 10).epsilon(0.1));
  CHECK(misses(by_id(water, "velocity"), {1.0 / 3, 2.0 / 3, 2.0 / 3}, 1e-3) == 0);
  CHECK(misses(by_id(water, "heat"), {7}, 0) == 0);
  CHECK(misses(by_id(water, "batch"), {3}, 0) == 0);
  CHECK(misses(by_id(water, "dye"), {0}, 0.033) == 0);
  CHECK(misses(by_id(water, "age"), {100.05}, 0.05) == 0);
  simulation.run();
  CHECK(water.size() == 0);
  check_balance(scene.folder, "totals");
}

TEST_CASE("A level floods a dry basin, and the water follows it down again") {
  LoggedScene scene;
  scene
      .load(R"yaml(
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 5
groups:
  water: {kind: fluid, density: 1000}
  basin: {kind: wall, fill: [tank: {min: [0, 0], max: [0.3, 0.4]}]}
stages:
  - wcsph: {sound_speed: 12}
  - artificial_viscosity: {alpha: 0.1}
  - density_diffusion
  - outlet: {from: [0.3, 0], to: [0.3, 0.3], direction: [1, 0], level: "0.2 * min(t, 1) - 0.1 * smoothstep(2.5, 4, t)"}
  - gauge: {at: [0.15, 0], every: 0.1})yaml")
      .run();
  const Columns gauge = table_of(scene.folder, "gauge");
  CHECK(since(gauge, "height", 2.4)[0] == Approx(0.2).margin(0.02));
  CHECK(gauge.at("height").back() == Approx(0.1).margin(0.02));
}

TEST_CASE("Shifting leaves a flume with a rough floor calm at its inlet") {
  LoggedScene scene;
  scene
      .load(R"yaml(
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 1.5
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.6, 0.14]}], initial: {velocity: [0.4, 0]}}
  flume: {kind: wall, fill: [tank: {min: [0, 0], max: [0.6, 0.3]}]}
stages:
  - wcsph: {sound_speed: 12}
  - artificial_viscosity: {alpha: 0.02}
  - density_diffusion
  - shifting
  - inlet: {from: [0, 0], to: [0, 0.3], direction: [1, 0], velocity: [0.4, 0], level: 0.14}
  - outlet: {from: [0.6, 0], to: [0.6, 0.3], direction: [1, 0], level: 0.14}
  - totals: {every: 0.1})yaml")
      .run();
  const Columns totals = table_of(scene.folder, "totals");
  CHECK(std::ranges::min(totals.at("min_y")) > 0);
  CHECK(misses(totals.at("max_y"), {0.13}, 0.01) == 0);
  CHECK(table_of(scene.folder, "inlet").at("count_out").back() == 0);
}
