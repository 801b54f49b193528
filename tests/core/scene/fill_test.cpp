// Shapes, cuts, and what each kind of group starts with.
#include <fmt/format.h>

#include "support/logged_scene.hpp"
#include "support/numbers.hpp"

using namespace sphagnum;

namespace {

/// A loaded scene, and all that it logged.
struct Filled {
  explicit Filled(const std::string& scene)
      : simulation(
            load_scene(scene, {}, CodeForm::automatic,
                       {.log = [this](LogLevel, const std::string& message) { notices += message; }})) {}

  std::size_t count(const std::string& group) const { return simulation.group(group).size(); }
  Numbers positions(const std::string& group) const { return by_id(simulation.group(group), "position"); }

  std::string notices;
  Simulation simulation;
};

/// The points (i + 1/2) / 10 within 2 of the origin for which `is_inside` holds, in the order of filling.
Numbers lattice_points(const std::function<bool(double, double, double)>& is_inside) {
  Numbers points;
  for (int k = 0; k < 40 * 40 * 40; ++k) {
    const auto place = [&](int stride) { return (k / stride % 40 - 19.5) / 10; };
    if (is_inside(place(1), place(40), place(1600)))
      points.insert(points.end(), {place(1), place(40), place(1600)});
  }
  return points;
}

}  // namespace

TEST_CASE("A box holds whole rows from its own corner, and a face that moves is reported") {
  const Filled filled(R"(
dimensions: 2
spacing: 0.1
groups:
  rounded: {kind: points, fill: [box: {min: [0.01, -0.3], max: [0.26, -0.06]}]}
  thin: {kind: points, fill: [box: {min: [0, 0], max: [1, 0.04]}]}
)");
  CHECK(largest_difference(filled.positions("rounded"), {0.06, -0.25, 0.16, -0.25, 0.26, -0.25, 0.06, -0.15,
                                                         0.16, -0.15, 0.26, -0.15}) < 1e-7);
  CHECK(filled.count("thin") == 0);
  CHECK_THAT(filled.notices, says("+x face of this box moves from 0.26 to 0.31") && says("too small"));
}

TEST_CASE("A face that moves by more than 2 % of its box is a warning") {
  const auto warnings_for = [](const std::string& shape) {
    LoggedScene scene;
    scene.load("dimensions: 2\nspacing: 0.1\ngroups: {a: {kind: points, fill: [" + shape + "]}}");
    return scene.warnings;
  };
  CHECK(warnings_for("box: {min: [5, 0], max: [6.02, 0.99]}").empty());
  CHECK_THAT(warnings_for("box: {min: [5, 0], max: [6.03, 1]}"),
             says("+x face") && says("from 6.03 to 6,") && says("2.9 %"));
  CHECK_THAT(warnings_for("tank: {min: [0, 0], max: [1, 0.26]}"),
             says("+y face of this tank") && says("15.4 %"));
}

TEST_CASE("Parameters and `let` may have the names of the functions `radians` and `degrees`") {
  Simulation simulation = load_scene(R"(
parameters: {degrees: 30}
dimensions: 2
spacing: 1
groups: {a: {kind: points, fill: [box: {min: 0, max: [1, 1]}], initial: {rise: sin(radians(degrees))}}}
stages: [own]
)",
                                     {"name: own\nfields: {angle: {}}\nbefore: |\n  let radians = "
                                      "asin(i.rise)\n  i.angle = degrees(radians)\n"});
  simulation.run();
  CHECK(by_id(simulation.group("a"), "angle")[0] == Approx(30));
}

TEST_CASE("A tank's walls lie outside its box, as thick as the support") {
  const auto count = [](const std::string& keys, const std::string& open, double ratio) {
    return Filled(fmt::format(R"(
dimensions: 2
spacing: 0.1
{}
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [0, 0], max: [1, 0.5]}}]}}
  tank: {{kind: wall, fill: [tank: {{min: [0, 0], max: [1, 0.5]{}}}]}}
stages: [wcsph: {{sound_speed: 10, smoothing_ratio: {}}}]
)",
                              keys, open, ratio))
        .count("tank");
  };
  CHECK(count("", "", 1.5) == 16 * 8 - 50);
  CHECK(count("", "", 1.6) == 18 * 9 - 50);
  CHECK(count("", "", 1) == 14 * 7 - 50);
  CHECK(count("", ", open: []", 1.5) == 16 * 11 - 50);
  CHECK(count("", ", open: [-x, +x, -y]", 1.5) == 30);
  CHECK(count("gravity: [9.81, 0]", "", 1.5) == 13 * 11 - 50);
  CHECK(count("periodic: {x: [0, 1]}", "", 1.5) == 30);
}

TEST_CASE("Round shapes, cuts and tanks take the lattice points that lie inside them") {
  const Filled filled(R"(
dimensions: 3
spacing: 0.1
groups:
  ball:
    kind: points
    fill: [sphere: {center: [0.13, -0.2, 0], radius: 0.77}]
    cut: [box: {min: [0, 0, 0], max: [9, 9, 9]}]
  rod: {kind: points, fill: [cylinder: {from: [-1, -1, 0.02], to: [0.52, 0.52, 0.02], radius: 0.34}]}
  tank: {kind: points, fill: [tank: {min: [0, 0, 0], max: [0.5, 0.4, 0.3]}]}
)");
  CHECK(largest_difference(filled.positions("ball"), lattice_points([](double x, double y, double z) {
                             return std::hypot(x - 0.13, y + 0.2, z) < 0.77 && !(x > 0 && y > 0 && z > 0);
                           })) < 1e-6);
  CHECK(largest_difference(filled.positions("rod"), lattice_points([](double x, double y, double z) {
                             return x + y > -2.001 && x + y < 1.04 &&
                                    std::hypot((x - y) / std::sqrt(2), z - 0.02) < 0.34;
                           })) < 1e-6);
  CHECK(largest_difference(filled.positions("tank"), lattice_points([](double x, double y, double z) {
                             const auto is_within = [&](double margin) {
                               return std::min({x, y, z}) > -margin && x < 0.5 + margin && y < 0.4 + margin;
                             };
                             return z < 0.3 && is_within(0.3) && !is_within(0);
                           })) < 1e-6);
}

TEST_CASE("Fluid in or against a solid, and doubled particles, are left out and reported") {
  const Filled filled(R"(
dimensions: 2
spacing: 0.1
groups:
  water:
    kind: fluid
    density: 1000
    fill: [box: {min: [0, 0], max: [1, 0.1]}, box: {min: [0.8, 0], max: [1.2, 0.1]}]
  post: {kind: wall, fill: [box: {min: [0.23, 0], max: [0.43, 0.1]}]}
)");
  // The post's particles are at 0.28 and 0.38: the water's at 0.45 is 0.7 spacings from one.
  CHECK(largest_difference(component_of(filled.positions("water"), 0, 2),
                           {0.05, 0.15, 0.55, 0.65, 0.75, 0.85, 0.95, 1.05, 1.15}) < 1e-6);
  CHECK(by_id(filled.simulation.group("water"), "id") == Numbers{0, 1, 2, 3, 4, 5, 6, 7, 8});
  CHECK_THAT(filled.notices, says("3 particles of 'water' lie in or against a solid") &&
                                 says("2 particles of this shape overlap"));
}

TEST_CASE("Each kind has its fields, and `initial` sets and declares more") {
  const Filled filled(R"(
dimensions: 2
spacing: 0.5
groups:
  dust: {kind: points}
  water: {kind: fluid, density: 800, fill: [box: {min: [0, 0], max: [1, 0.5]}], initial: {velocty: x + 10 * y}}
  lid: {kind: wall, fill: [box: {min: [0, 1], max: [0.5, 1.5]}], initial: {velocity: [2, 0]}}
)");
  const Group& water = filled.simulation.group("water");
  const Group& lid = filled.simulation.group("lid");
  CHECK(filled.simulation.group("dust").fields().size() == 2);
  for (const char* name : {"position", "velocity", "acceleration", "mass", "density", "pressure"}) {
    CHECK(water.find(name) != nullptr);
    CHECK(lid.find(name) != nullptr);
  }
  CHECK(by_id(water, "mass") == Numbers{200, 200});
  CHECK(by_id(lid, "mass") == Numbers{200});
  CHECK(by_id(lid, "velocity") == Numbers{2, 0});
  CHECK(by_id(water, "velocty") == Numbers{2.75, 3.25});
  CHECK_THAT(filled.notices, says("nothing reads") && says("did you mean 'velocity'?"));
}
