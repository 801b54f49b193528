// Neighbour sets against brute force. A set is known by its size and by the sum of its members' random tags.
#include <fmt/format.h>

#include "support/numbers.hpp"
#include "support/refusals.hpp"

using namespace sphagnum;

namespace {

constexpr const char* census = R"(
name: census
fields:
  tag: {type: integer}
  met: {type: integer, scratch: true}
  tags: {type: integer, scratch: true}
pair: |
  i.met += 1
  i.tags += j.tag
)";

/// A group's particles, in the order of their ids.
struct Cloud {
  Numbers positions;
  Numbers tags;

  explicit Cloud(const Group& group) : positions(by_id(group, "position")), tags(by_id(group, "tag")) {}
};

void give_tags(Group& group, std::mt19937& random) {
  Numbers tags(group.size());
  for (double& tag : tags) tag = static_cast<double>(random() % 500'000);
  group.field("tag").write(tags);
}

/// How many particles of `group`, which was `clouds[0]`, have another set than brute force finds in all the
/// clouds. A pair within rounding of the radius may fall either way.
std::size_t wrong_sets(const World& world, const Group& group, const std::vector<Cloud>& clouds,
                       double radius) {
  const Numbers met = by_id(group, "met");
  const Numbers tags = by_id(group, "tags");
  const std::size_t axes = world.axes();
  const double rounding = world.real == Scalar::float32 ? 3e-6 : 1e-14;
  const Vector periods{world.period(0), world.period(1), world.period(2)};
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < group.size(); ++i) {
    // Of the sure neighbours, and of those and the doubtful ones.
    std::array<double, 2> counts{};
    std::array<double, 2> sums{};
    for (const Cloud& cloud : clouds) {
      for (std::size_t j = 0; j < cloud.tags.size(); ++j) {
        double squared = 0;
        for (std::size_t axis = 0; axis < axes; ++axis) {
          double gap = clouds[0].positions[i * axes + axis] - cloud.positions[j * axes + axis];
          if (periods[axis] > 0) gap -= periods[axis] * std::round(gap / periods[axis]);
          squared += gap * gap;
        }
        const double excess = std::sqrt(squared) / radius - 1;
        if (excess > rounding || (&cloud == clouds.data() && j == i)) continue;
        for (std::size_t k = excess < -rounding ? 0 : 1; k < 2; ++k) {
          ++counts[k];
          sums[k] += cloud.tags[j];
        }
      }
    }
    if (met[i] < counts[0] || met[i] > counts[1] || tags[i] < sums[0] || tags[i] > sums[1]) ++wrong;
  }
  return wrong;
}

/// Points of `near` look for those of `near` and `other` within a radius of 1.
class Drift {
 public:
  Drift(CodeForm form, const std::string& keys, std::optional<double> skin = 0.1,
        const char* lists = "individual")
      : simulation(load_scene(keys + fmt::format(R"(
end_time: 1000
groups: {{near: {{kind: points}}, other: {{kind: points}}}}
stages:
  - integrate: {{time_step: 1}}
  - neighbors: {{{}radius: 1, lists: {}}}
  - census: {{groups: near, from: [near, other], radius: 1}}
)",
                                                 skin ? fmt::format("skin: {}, ", *skin) : "", lists),
                              {census}, form)) {}

  Numbers scattered(std::size_t count, double low, double high) {
    return random_numbers(random_, count * simulation.world().axes(), low, high);
  }

  /// Replaces a group's particles with ones that move at up to `speed` along each axis.
  void place(const std::string& name, const Numbers& positions, double speed = 0) {
    Group& group = simulation.group(name);
    group.resize(0);
    group.append(positions.size() / simulation.world().axes());
    group.position().write(positions);
    group.field("velocity").write(scattered(group.size(), -speed, speed));
    give_tags(group, random_);
  }

  /// This scheme finds neighbours before it moves the particles.
  std::size_t wrong_sets_in_a_step() {
    const std::vector clouds{Cloud(simulation.group("near")), Cloud(simulation.group("other"))};
    REQUIRE(simulation.step());
    return wrong_sets(simulation.world(), simulation.group("near"), clouds, 1);
  }

  Numbers counts() const { return by_id(simulation.group("near"), "met"); }

  Simulation simulation;

 private:
  std::mt19937 random_{1};
};

}  // namespace

TEST_CASE("Neighbour sets in open space equal brute force") {
  const CodeForm form = BOTH_FORMS();
  const int dimensions = GENERATE(2, 3);
  const char* precision = (form == CodeForm::scalar) == (dimensions == 2) ? "double" : "single";
  CAPTURE(form, dimensions, precision);
  Drift drift(form, fmt::format("dimensions: {}\nprecision: {}", dimensions, precision));

  // Sizes around a row and a work-group, about the origin; the groups fill and drain.
  for (const std::size_t count : {0, 1, 2, 7, 8, 9, 15, 16, 17, 63, 65, 127, 128, 129, 257, 1025, 0, 33}) {
    CAPTURE(count);
    const double half = 0.3 * std::pow(count + 1, 1.0 / dimensions);
    drift.place("near", drift.scattered(count, -half, half));
    drift.place("other", drift.scattered(count % 3 == 2 ? 0 : 300 - count % 300, -half - 1, half + 2));
    CHECK(drift.wrong_sets_in_a_step() == 0);
  }

  // Within one radius, and then all in one place.
  drift.place("other", {});
  for (const double extent : {0.5, 0.0}) {
    drift.place("near", drift.scattered(2000, -0.3, extent - 0.3));
    REQUIRE(drift.simulation.step());
    CHECK(std::ranges::count(drift.counts(), 1999) == 2000);
  }

  // A cloud 850,000 radii from one point, and dust that is nearly all alone.
  Numbers distant = drift.scattered(1000, 850'000, 850'008);
  distant.resize(distant.size() + static_cast<std::size_t>(dimensions));
  for (const Numbers& positions : {distant, drift.scattered(1000, -1e9, 1e9)}) {
    drift.place("near", positions);
    drift.place("other", positions);
    CHECK(drift.wrong_sets_in_a_step() == 0);
  }
  CHECK(drift.simulation.statistics().peak_device_bytes < 50'000'000);
}

TEST_CASE("Neighbour sets in a periodic box equal brute force, also with few cells") {
  const CodeForm form = BOTH_FORMS();
  const int dimensions = GENERATE(2, 3);
  const char* precision = (form == CodeForm::scalar) == (dimensions == 2) ? "single" : "double";
  CAPTURE(form, dimensions, precision);
  Drift drift(form, fmt::format("dimensions: {}\nprecision: {}\nperiodic: {{x: [0, 2.2], {}: [0, 7]}}",
                                dimensions, precision, dimensions == 2 ? "y" : "z"));
  const auto axes = static_cast<std::size_t>(dimensions);
  Numbers two(2 * axes);
  two[0] = 0.1;
  two[axes] = 1.4;
  drift.place("near", two);
  REQUIRE(drift.simulation.step());
  CHECK(drift.counts() == Numbers{1, 1});

  for (const char* name : {"near", "other"}) {
    Numbers positions = drift.scattered(300, 0, 6.999);
    for (std::size_t k = 0; k < positions.size(); k += axes) positions[k] *= 2.2 / 7;
    drift.place(name, positions, 0.02);
  }
  for (int step = 0; step < 20; ++step) REQUIRE(drift.wrong_sets_in_a_step() == 0);
  const Numbers x = component_of(by_id(drift.simulation.group("near"), "position"), 0, axes);
  CHECK(std::ranges::min(x) >= 0);
  CHECK(std::ranges::max(x) <= 2.2 + 1e-6);
}

TEST_CASE("Lists that a GPU's particles share to save memory are right too") {
  Drift drift(CodeForm::scalar, "dimensions: 3", 0.1, "shared");
  for (const std::size_t count : {1, 17, 2049}) {
    CAPTURE(count);
    drift.place("near", drift.scattered(count, -3, 3), 0.01);
    drift.place("other", drift.scattered(300, -3, 3), 0.01);
    for (int step = 0; step < 5; ++step) REQUIRE(drift.wrong_sets_in_a_step() == 0);
  }
}

TEST_CASE("A scene that cannot fit is refused with the bytes that it needs") {
  check_refusal(R"(
dimensions: 3
spacing: 1e-4
groups: {sea: {kind: fluid, density: 1000, fill: [§box: {min: [0, 0, 0], max: [1, 1, 1]}]}}
)",
                {}, "1e+12 particles, which need about 1.6e+14 bytes");
}

TEST_CASE("A period shorter than two radii is refused") {
  check_refusal(R"(
dimensions: 2
periodic: {x: [0, 1.5]}
groups: {dust: {kind: points}}
stages: [§census: {radius: 1}]
)",
                {census}, "half of a periodic range");
}

TEST_CASE("Lists with any skin are right at each step, and a skin spares builds") {
  const CodeForm form = BOTH_FORMS();
  std::vector<std::size_t> builds;
  for (const double skin : {0.0, 0.1, 0.3}) {
    CAPTURE(form, skin);
    Drift drift(form, form == CodeForm::scalar ? "dimensions: 3" : "dimensions: 2", skin);
    drift.place("near", drift.scattered(200, -3, 3), 0.01);
    drift.place("other", drift.scattered(200, -3, 3), 0.02);
    for (int step = 0; step < 40; ++step) REQUIRE(drift.wrong_sets_in_a_step() == 0);
    builds.push_back(drift.simulation.statistics().list_builds);
  }
  CHECK(builds[0] >= 40);
  CHECK(builds[1] < 25);
  CHECK(builds[2] < builds[1]);
}

TEST_CASE("The skin follows the flow, and lists are right through jumps in speed") {
  const CodeForm form = BOTH_FORMS();
  const int dimensions = GENERATE(2, 3);
  std::vector<std::size_t> builds;
  for (const std::optional<double> skin : {std::optional<double>(), std::optional(0.1)}) {
    CAPTURE(form, dimensions, skin.has_value());
    Drift drift(form, fmt::format("dimensions: {}", dimensions), skin);
    drift.place("near", drift.scattered(200, -3, 3));
    drift.place("other", drift.scattered(200, -3, 3));
    // Either group is the faster in turn, since lists within a group and between two have their own skins.
    for (const auto& [own, other] :
         {std::pair(0.0, 0.0), {0.02, 0.02}, {1e-4, 0.03}, {0.3, 0}, {0.02, 1e-4}}) {
      for (const auto& [name, speed] : {std::pair("near", own), {"other", other}})
        drift.simulation.group(name).field("velocity").write(drift.scattered(200, -speed, speed));
      for (int step = 0; step < (own > 0.1 ? 3 : 25); ++step) REQUIRE(drift.wrong_sets_in_a_step() == 0);
    }
    builds.push_back(drift.simulation.statistics().list_builds);
  }
  // A build costs so small a scene far more than a thick skin does.
  CHECK(2 * builds[0] < builds[1]);
}

TEST_CASE("Neighbour sets are right where most of a large group is far from the other") {
  Drift drift(BOTH_FORMS(), "dimensions: 3", {});
  // Long thin columns fill whole tiles of a list, as a wall's do.
  Numbers rods = drift.scattered(6000, 0, 1);
  for (std::size_t k = 0; k < rods.size(); k += 3) {
    rods[k] *= 12;
    rods[k + 1] = 0.7 * std::floor(7 * rods[k + 1]) - 2;
    rods[k + 2] = 0.7 * std::floor(7 * rods[k + 2]) - 2;
  }
  drift.place("near", rods, 0.001);
  drift.place("other", drift.scattered(6, -2, 3), 0.15);
  for (int step = 0; step < 4; ++step) REQUIRE(drift.wrong_sets_in_a_step() == 0);
}

TEST_CASE("Lists stay right while water hits a wall, and the load does not depend on the skin") {
  Numbers momenta;
  for (const double skin : {0.0, 0.1, 0.3}) {
    CAPTURE(skin);
    Simulation simulation = load_scene(fmt::format(R"(
dimensions: 2
spacing: 0.02
end_time: 0.1
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [0, 0], max: [0.2, 0.2]}}], initial: {{velocity: [2, -y]}}}}
  plate: {{kind: wall, fill: [box: {{min: [0.3, -0.2], max: [0.36, 0.4]}}]}}
stages:
  - wcsph: {{sound_speed: 20}}
  - artificial_viscosity: {{alpha: 0.1}}
  - neighbors: {{skin: {}}}
  - census: {{from: [water, plate]}}
)",
                                                   skin),
                                       {census});
    Group& water = simulation.group("water");
    Group& plate = simulation.group("plate");
    std::mt19937 random(1);
    give_tags(water, random);
    give_tags(plate, random);
    while (simulation.step())
      REQUIRE(wrong_sets(simulation.world(), water, {Cloud(water), Cloud(plate)}, 0.06) == 0);
    double lost = 0;
    for (const double speed : component_of(by_id(water, "velocity"), 0, 2)) lost += 2 - speed;
    momenta.push_back(lost);
  }
  CHECK(momenta[0] > 50);
  CHECK(momenta[1] == Approx(momenta[0]).epsilon(0.01));
  CHECK(momenta[2] == Approx(momenta[0]).epsilon(0.01));
}

TEST_CASE("Lists stay right when a term moves particles that have no velocity") {
  const std::string move = GENERATE("fields: {position: {type: vector, rate: drift}}\nbefore: i.drift.x += 5",
                                    "step: i.position.x += 5 * dt");
  CAPTURE(move);
  Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 0.02
end_time: 0.03
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.2, 0.2]}]}
  dust: {kind: points, fill: [box: {min: [-0.2, 0], max: [-0.1, 0.1]}]}
stages: [wcsph: {sound_speed: 10}, move: {groups: dust}, census: {from: [water, dust]}]
)",
                                     {census, "name: move\n" + move});
  const Group& water = simulation.group("water");
  simulation.start();
  for (Cloud dust(simulation.group("dust")); simulation.step(); dust = Cloud(simulation.group("dust"))) {
    // A rate moves them before the passes, and `step` after.
    if (move.starts_with("fields")) dust = Cloud(simulation.group("dust"));
    REQUIRE(wrong_sets(simulation.world(), water, {Cloud(water), dust}, 0.06) == 0);
  }
  CHECK(by_id(simulation.group("dust"), "position")[0] == Approx(-0.04));
}

TEST_CASE("A position that is not a number is named") {
  Drift drift(CodeForm::vector, "dimensions: 2");
  Numbers positions = drift.scattered(100, 0, 5);
  positions[35] = std::nan("");
  drift.place("near", positions);
  CHECK_THROWS_WITH(drift.simulation.step(), says("particle 17 of 'near'") && says("'position'"));
}

TEST_CASE("The stages count neighbours on a lattice, and sort by the Z-index") {
  Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 1
groups: {grid: {kind: points, fill: [box: {min: [0, 0], max: [4, 4]}]}}
stages:
  - z_index: {cell: 2}
  - neighbors: {radius: 1.5, count: around}
)");
  simulation.run();
  const Group& grid = simulation.group("grid");
  CHECK(by_id(grid, "around") == Numbers{3, 5, 5, 3, 5, 8, 8, 5, 5, 8, 8, 5, 3, 5, 5, 3});
  CHECK(grid.id().read() == Numbers{0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15});
  CHECK(grid.field("z_index").read() == Numbers{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3});
}
