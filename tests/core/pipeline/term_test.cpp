// What term files mean, on scenes small enough to work out by hand.
#include "support/numbers.hpp"
#include "support/scenes.hpp"

using namespace sphagnum;

namespace {

/// Four points at x = 0.5, 1.5, 2.5 and 3.5, and one of another group above the first.
constexpr const char* row_scene = R"(
dimensions: 2
spacing: 1
groups:
  row: {kind: points, fill: [box: {min: [0, 0], max: [4, 1]}], initial: {value: x^2 - 0.25}}
  lamp: {kind: points, fill: [box: {min: [0, 1], max: [1, 2]}], initial: {value: 100}}
)";

}  // namespace

TEST_CASE("Passes run in the order that their reads and writes need, whatever the scene's order") {
  const CodeForm form = BOTH_FORMS();
  const std::string spread = R"(
name: spread
parameters: {gain: {default: 2}, shift: {type: vector, default: [0, 1]}, reach: {type: integer, default: 1}}
fields:
  total: {scratch: true}
  least: {scratch: true}
  most: {type: integer, scratch: true}
  none: {scratch: true}
  offset: {type: vector}
groups: row
radius: 1.2 * reach * spacing
pair: |
  i.total += gain * j.doubled
  i.least min= j.doubled
  i.most max= -j.id
after: |
  i.offset = i.position + shift * radius
  i.offset.y -= i.total
)";
  const std::string doubling = R"(
name: doubling
fields: {doubled: {}}
before: i.doubled = 2 * i.value
)";
  const std::string glow = R"(
name: glow
fields: {total: {scratch: true}, nearest: {scratch: true}}
groups: lamp
radius: 9
pair: |
  i.total += j.total
  i.nearest min= distance
)";
  Simulation simulation = load_scene(std::string(row_scene) + R"(
stages:
  - glow: {from: row, radius: 2}
  - spread: {from: [row, lamp], gain: 0.5}
  - doubling
)",
                                     {spread, doubling, glow}, form);
  simulation.run();
  const Group& row = simulation.group("row");
  // The values are 0, 2, 6 and 12.
  CHECK(by_id(row, "total") == Numbers{102, 6, 14, 6});
  CHECK(by_id(row, "least") == Numbers{4, 0, 4, 12});
  CHECK(by_id(row, "most") == Numbers{0, 0, -1, -2});
  CHECK(by_id(row, "none") == Numbers{0, 0, 0, 0});
  CHECK(largest_difference(by_id(row, "offset"), {0.5, -100.3, 1.5, -4.3, 2.5, -12.3, 3.5, -4.3}) < 1e-5);
  CHECK(by_id(simulation.group("lamp"), "total") == Numbers{108});
  CHECK(by_id(simulation.group("lamp"), "nearest") == Numbers{1});
}

TEST_CASE("A renormalised gradient in two passes is exact for a linear field, at edges too") {
  const CodeForm form = BOTH_FORMS();
  const bool is_flat = form == CodeForm::scalar;
  const std::string gradient = R"(
name: renormalised
fields:
  moment: {type: matrix, scratch: true}
  correction: {type: matrix}
  slope: {type: vector, scratch: true}
  curvature: {scratch: true}
start: |
  i.position += 0.02 * sin(100 * i.position * (1 + i.id))
  i.height = 3 * i.position.x - 2 * i.position.y + 1
passes:
  - pair: i.moment -= outer(r, grad_w)
    after: i.correction = inverse(i.moment)
  - pair: i.slope += (j.height - i.height) * (i.correction * grad_w)
  - pair: i.curvature += dot(j.slope - i.slope, i.correction * grad_w)
)";
  Simulation simulation =
      load_scene(std::string(is_flat ? "dimensions: 2\nparameters: {}" : "dimensions: 3") + R"(
spacing: 0.1
stages: [renormalised: {radius: 0.25}]
groups:
  cloud:
    kind: points
    initial: {height: 0}
    fill: [sphere: {radius: 0.4, center: )" +
                     (is_flat ? "[0, 0]}]" : "[0, 0, 0]}]"),
                 {gradient}, form);
  simulation.run();
  const Group& cloud = simulation.group("cloud");
  Numbers expected;
  for (std::size_t k = 0; k < cloud.size(); ++k) {
    expected.insert(expected.end(), {3, -2});
    if (!is_flat) expected.push_back(0);
  }
  CHECK(cloud.size() > 50);
  CHECK(largest_difference(by_id(cloud, "slope"), expected) < 1e-5);
  CHECK(largest_difference(by_id(cloud, "curvature"), Numbers(cloud.size())) < 1e-4);
}

TEST_CASE("The kernel sums to one, its gradient is its slope, and terms see the scheme's values") {
  const int dimensions = GENERATE(2, 3);
  const std::string names = R"(
name: names
fields:
  unity: {scratch: true}
  moment: {scratch: true}
  mismatch: {scratch: true}
  solid: {type: integer, scratch: true}
  sum: {}
from: [fluid, wall]
before: |
  i.unity += kernel(0) * spacing^dimensions + kernel(1.01 * radius)
  i.sum = h + radius + sound_speed + background_pressure + i.rest_density + i.is_fluid + gravity.x + t
pair: |
  i.unity += w * j.mass / j.rest_density
  i.moment -= r.x * grad_w.x * spacing^dimensions
  i.mismatch max= abs((kernel(distance + 1e-6) - kernel(distance - 1e-6)) / 2e-6 - dot(grad_w, r) / sqrt(r2))
  i.solid += !j.is_fluid
)";
  // A flat scene of three rows of wall beneath the water, or a deep one.
  const auto corner = [&](const std::string& xy, const std::string& z) {
    return "[" + xy + (dimensions == 3 ? ", " + z : "") + "]";
  };
  Simulation simulation = load_scene(
      "dimensions: " + std::to_string(dimensions) + "\ngravity: " + corner("7, 0", "0") +
          "\nperiodic: {x: [0, 7], y: [0, 7]" + (dimensions == 3 ? ", z: [0, 7]}" : "}") +
          "\ngroups:\n  water: {kind: fluid, density: 1000, fill: [box: {min: " + corner("0, 1", "0") +
          ", max: " + corner("7, 7", "7") + "}]}\n  sheet: {kind: wall, fill: [box: {min: " +
          corner("0, 0", "0") + ", max: " + corner("7, 1", "7") + R"(}]}
spacing: 1
precision: double
start_time: 0.25
stages: [wcsph: {sound_speed: 20, smoothing_ratio: 1.6, background_pressure: 300}, names]
)",
      {names});
  simulation.run();
  const Group& water = simulation.group("water");
  CHECK(largest_difference(by_id(water, "unity"), Numbers(water.size(), 1)) < 0.01);
  CHECK(largest_difference(by_id(water, "moment"), Numbers(water.size(), 1)) < 0.01);
  CHECK(largest_difference(by_id(water, "mismatch"), Numbers(water.size())) < 1e-8);
  CHECK(largest_difference(by_id(water, "sum"), Numbers(water.size(), 1333.05)) < 1e-9);
  // The first particle lies against the sheet, and so meets those within sqrt(3.2^2 - 1) of its foot.
  CHECK(by_id(water, "solid")[0] == (dimensions == 2 ? 7 : 29));
}

TEST_CASE("The plain scheme integrates every field with a rate, in every kind of group") {
  const std::string kind = GENERATE("points", "fluid", "wall");
  const std::string clock = R"(
name: clock
fields:
  heat: {rate: warming}
  warming: {unit: K/s}
  strain: {type: matrix, rate: shear}
  steps: {type: integer}
  elapsed: {}
  last: {}
  seen: {}
start: |
  i.heat = 1 + i.id
  i.steps = 100
before: |
  i.warming -= i.heat
  i.shear += outer(vector(1, 2), vector(3, 4))
step: |
  i.steps += 1
  i.elapsed += dt
  i.last = t
  i.seen = i.warming
time_step: 0.125 * (1 + i.id)
)";
  Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 1
gravity: [0, -8]
start_time: 1
end_time: 1.5
stages: [integrate: {time_step: 0.25}, clock]
groups:
  pair: {density: 3, fill: [box: {min: [0, 0], max: [2, 1]}], initial: {velocity: [2, 0]}, kind: )" +
                                         kind + "}",
                                     {clock});
  simulation.run();
  const Group& pair = simulation.group("pair");
  CAPTURE(kind);
  CHECK(simulation.steps() == 4);
  CHECK(by_id(pair, "steps") == Numbers{104, 104});
  CHECK(by_id(pair, "elapsed") == Numbers{0.5, 0.5});
  CHECK(by_id(pair, "last") == Numbers{1.5, 1.5});
  CHECK(by_id(pair, "mass") == Numbers{3, 3});
  CHECK(by_id(pair, "heat") == Numbers{std::pow(0.875, 4), 2 * std::pow(0.875, 4)});
  CHECK(by_id(pair, "seen") == Numbers{-std::pow(0.875, 3), -2 * std::pow(0.875, 3)});
  CHECK(by_id(pair, "strain") == Numbers{1.5, 2, 3, 4, 1.5, 2, 3, 4});
  // Semi-implicit: it falls by (1 + 2 + 3 + 4) g dt^2.
  CHECK(by_id(pair, "position") ==
        (kind == "wall" ? Numbers{0.5, 0.5, 1.5, 0.5} : Numbers{1.5, -0.75, 2.5, -0.75}));
}

TEST_CASE("Neighbours see a field as it was before the step, and a sum over none is zero") {
  const CodeForm form = BOTH_FORMS();
  Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 1
end_time: 3
groups:
  row: {kind: points, fill: [box: {min: [0, 0], max: [300, 1]}, box: {min: [0, 5], max: [1, 6]}], initial: {value: x^2}}
stages: [integrate: {time_step: 1}, smooth]
)",
                                     {R"(
name: smooth
fields: {value: {}, count: {scratch: true}, mean: {scratch: true}}
radius: 1.5
passes:
  - pair: i.count += 1
  - pair: i.mean += j.value / i.count
step: i.value = i.mean
)"},
                                     form);
  simulation.run();
  // The mean of the squares on either side is larger by 1.
  const Numbers values = by_id(simulation.group("row"), "value");
  for (std::size_t k = 3; k < 297; ++k) REQUIRE(values[k] == Approx(std::pow(k + 0.5, 2) + 3).epsilon(1e-6));
  CHECK(values[300] == 0);
}

TEST_CASE("Terms keep the precision of positions at map coordinates") {
  Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 0.01
end_time: 1
groups: {dust: {kind: points, fill: [box: {min: [5e5, 5e6], max: [5e5 + 0.01, 5e6 + 0.03]}]}}
stages: [integrate: {time_step: 1}, nudge: {corner: [5e5, 5e6]}]
)",
                                     {R"(
name: nudge
parameters: {corner: {type: vector}}
fields: {local: {type: vector}, gaps: {scratch: true}, small: {}}
radius: 0.015
pair: i.gaps += abs(j.position.y - i.position.y)
step: |
  let moved = i.position.y + 0.001 * (1 + i.id)
  i.position.y = moved > corner.y + 0.02 ? 2 * (corner.y + 0.02) - moved : max(moved, corner.y + 0.008)
  i.local = i.position - corner
  i.small = min(i.position.y, 0.001 * i.id)
)"});
  simulation.run();
  const Group& dust = simulation.group("dust");
  CHECK(largest_difference(by_id(dust, "local"), {0.005, 0.008, 0.005, 0.017, 0.005, 0.012}) < 1e-7);
  CHECK(largest_difference(by_id(dust, "gaps"), {0.01, 0.02, 0.01}) < 1e-7);
  CHECK(largest_difference(by_id(dust, "small"), {0, 0.001, 0.002}) < 1e-7);
}

TEST_CASE("Steps too small for single precision still add up") {
  Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 1
end_time: 1000
groups: {dust: {kind: points, fill: [box: {min: [0, 0], max: [1, 1]}], initial: {velocity: [1e-8, 0]}}}
stages: [integrate: {time_step: 1}]
)");
  simulation.run();
  CHECK(by_id(simulation.group("dust"), "position")[0] == Approx(0.50001).margin(1e-7).epsilon(0));
}

TEST_CASE("A value that is not a number is traced to its step, term, field and particle") {
  const CodeForm form = BOTH_FORMS();
  Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 1
end_time: 10
groups: {dust: {kind: points, fill: [box: {min: [0, 0], max: [10, 3]}]}}
stages: [integrate: {time_step: 1}, poison]
)",
                                     {"name: poison\nfields: {heat: {}}\n"
                                      "step: |\n  i.heat = i.id == 17 && t == 5 ? sqrt(-t) : t"},
                                     form);
  CHECK_THROWS_WITH(simulation.run(),
                    says("step 5") && says("poison") && says("'heat'") && says("particle 17 of 'dust'"));
  CHECK_THROWS_WITH(simulation.step(), says("cannot go on"));
}
