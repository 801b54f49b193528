#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <random>

#include "plugin_folder.hpp"

using namespace sphagnum;

namespace {

constexpr const char* census_manifest = R"(
parameters:
  limit: {type: integer, default: 3}
  turn: {type: matrix}
  shift: {type: vector}
fields:
  label: {type: integer}
  labels: {type: integer, scratch: true}
  capped: {type: integer, scratch: true}
  triples: {type: integer, scratch: true}
  weight: {type: real, scratch: true}
  slope: {type: vector, scratch: true}
  spread: {type: matrix, scratch: true}
  place: {type: vector, scratch: true}
radius: 0.3
passes: census
)";

constexpr const char* census_code = R"(
kernel void census(PARTICLES, NEIGHBORS, global const int* j_label, global const packed_vector* position,
                   global int* labels, global int* capped, global int* triples, global real* weight,
                   global packed_vector* slope, global matrix* spread, global packed_vector* place, int limit,
                   global const matrix* turn, vector shift, vector origin) {
  FOR_PARTICLES(i) {
    weight[i] = smoothing_kernel(0);
    FOR_NEIGHBORS(i, j, pair) {
      labels[i] += j_label[j] * (pair.is_fluid ? -1 : 1);
      weight[i] += pair.w;
      add_vector(slope, i, pair.grad_w);
      spread[i].at[0][1] += pair.r.x * pair.distance * turn->at[0][1];
      FOR_NEIGHBORS(i, k, second) {
        if (k == j) continue;
        ++triples[i];
      }
    }
    FOR_NEIGHBORS(i, j, pair) if (++capped[i] == limit) break;
    store_vector(place, i, load_vector(position, i) + origin + shift);
  }
})";

struct Member {
  const Group* group;
  Vector place;
  double label;
};

/// Moves a group's particles to random places in the unit box that starts at x = 100.
std::vector<Member> scatter(const Simulation& simulation, const std::string& name, std::mt19937& random) {
  Group& group = simulation.group(name);
  std::vector<Vector> positions(group.size());
  std::vector<double> labels;
  std::vector<Member> members;
  for (Vector& position : positions) {
    Vector place{100, 0, 0};
    for (std::size_t axis = 0; axis < simulation.world().axes(); ++axis) {
      // Few enough digits to be exact in single precision.
      place[axis] += static_cast<double>(random() % 4096) / 4096;
      position[axis] = place[axis] - simulation.world().origin[axis];
    }
    members.push_back({&group, place, labels.emplace_back(random() % 1000)});
  }
  group.position().write_vectors(positions);
  group.field("label").write(labels);
  return members;
}

/// The fields of one particle, by brute force and with Wendland's kernel written out.
std::map<std::string, std::vector<double>> census_of(const Member& member, const std::vector<Member>& sources,
                                                     std::size_t axes) {
  const double radius = 0.3;
  const double scale = (axes == 2 ? 7 : 10.5) / std::numbers::pi / std::pow(radius, axes);
  std::map<std::string, std::vector<double>> sums{{"labels", {0}},
                                                  {"weight", {scale}},
                                                  {"slope", std::vector<double>(axes)},
                                                  {"spread", std::vector<double>(axes * axes)}};
  double count = 0;
  for (const Member& other : sources) {
    Vector r{};
    for (std::size_t axis = 0; axis < axes; ++axis) r[axis] = member.place[axis] - other.place[axis];
    r[0] -= std::round(r[0]);
    const double q = std::hypot(r[0], r[1], r[2]) / radius;
    if (q >= 1 || (other.group == member.group && other.place == member.place)) continue;
    ++count;
    sums["labels"][0] += other.group->kind() == GroupKind::fluid ? -other.label : other.label;
    sums["weight"][0] += scale * std::pow(1 - q, 4) * (1 + 4 * q);
    for (std::size_t axis = 0; axis < axes; ++axis)
      sums["slope"][axis] -= scale * 20 * std::pow(1 - q, 3) * r[axis] / (radius * radius);
    sums["spread"][1] += r[0] * q * radius * 2;
  }
  sums["capped"] = {std::min(count, 3.0)};
  sums["triples"] = {count * (count - 1)};
  for (std::size_t axis = 0; axis < axes; ++axis)
    sums["place"].push_back(member.place[axis] + (axis == 1 ? 5 : 0));
  return sums;
}

void check_census(std::size_t axes, const char* precision, CodeForm form) {
  const bool is_flat = axes == 2;
  const auto box = [&](int x) {
    return fmt::format("fill: [{{box: {{min: [100.{0}, 0{2}], max: [100.{1}, 1{3}]}}}}]", x, x + 2,
                       is_flat ? "" : ", 0", is_flat ? "" : ", 0.5");
  };
  const TemporaryFolder folder;
  Simulation simulation =
      load_with_kernel(folder,
                       fmt::format(R"(
dimensions: {}
precision: {}
spacing: 0.05
periodic: {{x: [100, 101]}}
plugins: plugin.yaml
groups:
  grains: {{kind: points, {}}}
  nothing: {{kind: points}}
  water: {{kind: fluid, density: 1000, {}}}
  sensors: {{kind: points, {}}}
stages:
  - plugin: {{groups: [grains, nothing, water, sensors], from: [grains, nothing, water], {}}})",
                                   axes, precision, box(0), box(3), box(6),
                                   is_flat ? "turn: [[1, 2], [3, 4]], shift: [0, 5]"
                                           : "turn: [[1, 2, 0], [3, 4, 0], [0, 0, 1]], shift: [0, 5, 0]"),
                       census_manifest, census_code, form);
  std::mt19937 random(7);
  std::map<std::string, std::vector<Member>> members;
  for (const char* name : {"grains", "water", "sensors"}) members[name] = scatter(simulation, name, random);
  std::vector<Member> sources = members["grains"];
  sources.insert(sources.end(), members["water"].begin(), members["water"].end());
  simulation.run();
  for (const auto& [name, own] : members) {
    std::map<std::string, std::vector<double>> expected;
    for (const Member& member : own) {
      for (const auto& [field, row] : census_of(member, sources, axes))
        expected[field].insert(expected[field].end(), row.begin(), row.end());
    }
    REQUIRE(own.size() >= 80);
    for (const auto& [field, values] : expected) {
      CAPTURE(name, field);
      const std::vector<double> found = by_id(simulation.group(name), field);
      REQUIRE(found.size() == values.size());
      double worst = 0;
      double largest = 0;
      for (std::size_t k = 0; k < values.size(); ++k) {
        worst = std::max(worst, std::isnan(found[k]) ? INFINITY : std::abs(found[k] - values[k]));
        largest = std::max(largest, std::abs(values[k]));
      }
      CHECK(worst <= largest * (simulation.world().real == Scalar::float32 ? 5e-6 : 1e-13));
    }
  }
}

constexpr const char* ring_scene = R"(
dimensions: 2
spacing: 0.125
end_time: 0.5
periodic: {x: [0, 1]}
groups:
  fast: {kind: points, fill: [{box: {min: [0, 0], max: [1, 0.125]}}], initial: {velocity: [1, 0]}}
  slow: {kind: points, fill: [{box: {min: [0, 0.125], max: [1, 0.25]}}]}
)";

}  // namespace

TEST_CASE("A kernel meets each neighbour of several groups once, across a periodic border") {
  check_census(2, "single", CodeForm::vector);
  check_census(3, "double", CodeForm::scalar);
}

TEST_CASE("A kernel may find no group of neighbours, and writes plain numbers in either precision") {
  const TemporaryFolder folder;
  const std::string precision = GENERATE("single", "double");
  Simulation simulation = load_with_kernel(
      folder,
      ring_scene +
          ("plugins: plugin.yaml\nstages: [plugin, integrate: {time_step: 1}]\nprecision: " + precision),
      "fields: {tenth: {type: vector}}\nfrom: wall\nradius: 0.13\nstart: work", R"(
kernel void work(PARTICLES, NEIGHBORS, global const int* j_id, global packed_vector* tenth) {
  FOR_PARTICLES(i) {
    store_vector(tenth, i, 0.1 * make_vector(1, 1, 1));
    FOR_NEIGHBORS(i, j, pair) tenth[i].x += j_id[j];
  }
})");
  simulation.start();
  CHECK(by_id(simulation.group("slow"), "tenth") ==
        std::vector<double>(16, precision == "single" ? 0.1F : 0.1));
}

TEST_CASE("A kernel runs between the terms that it needs and those that need it, wherever it is listed") {
  const TemporaryFolder folder;
  folder.write("first.yaml", R"(
name: first
fields: {near: {scratch: true}, amount: {rate: growth}}
radius: 0.13
before: i.growth += 1
pair: i.near += 1)");
  folder.write("last.yaml", R"(
name: last
radius: 0.13
pair: i.growth += 100 * j.far)");
  const std::string stages = GENERATE("first, plugin, last", "last, plugin, first");
  Simulation simulation =
      load_with_kernel(folder,
                       ring_scene + fmt::format("plugins: [first.yaml, plugin.yaml, last.yaml]\n"
                                                "stages: [{}, integrate: {{time_step: 0.125, groups: slow}}]",
                                                stages),
                       "fields: {far: {scratch: true}}\nradius: 0.13\npasses: [gather]", R"(
kernel void gather(PARTICLES, NEIGHBORS, global const real* j_near, global real* far, global real* growth, real t) {
  FOR_PARTICLES(i) {
    FOR_NEIGHBORS(i, j, pair) far[i] += j_near[j];
    growth[i] += 8 * t;
  }
})");
  simulation.run();
  // Nothing moves, and each has three neighbours. Rates are taken at t = 0, 1/8, 2/8 and 3/8.
  CHECK(by_id(simulation.group("slow"), "far") == std::vector<double>(8, 9));
  CHECK(by_id(simulation.group("slow"), "amount") ==
        std::vector<double>(8, 0.5 * (1 + 100 * 27) + 0.125 * 6));
}

TEST_CASE("Kernels at the start and after each step see their neighbours as they were, where they are now") {
  const TemporaryFolder folder;
  Simulation simulation = load_with_kernel(
      folder,
      std::string(ring_scene) + "plugins: plugin.yaml\nstages: [plugin, integrate: {time_step: 0.25}]",
      "fields: {token: {type: integer}, age: {}}\nradius: 0.13\nstart: deal\nstep: [trade, hop]", R"(
kernel void deal(PARTICLES, global const int* id, global const packed_vector* velocity, global int* token) {
  FOR_PARTICLES(i) token[i] = id[i] + 100 * (int)velocity[i].x;
}
kernel void trade(PARTICLES, NEIGHBORS, global int* token, global const int* j_token, global real* age, real dt, real t) {
  FOR_PARTICLES(i) {
    FOR_NEIGHBORS(i, j, pair) if (pair.r.y != 0) token[i] = j_token[j];
    age[i] += dt * t;
  }
}
kernel void hop(PARTICLES, global packed_vector* position) {
  FOR_PARTICLES(i) position[i].x += 0.5f;
})");
  simulation.step();
  // The fast row has passed two places, and facing particles have swapped their tokens.
  CHECK(by_id(simulation.group("fast"), "token") == std::vector<double>{2, 3, 4, 5, 6, 7, 0, 1});
  CHECK(by_id(simulation.group("slow"), "token") ==
        std::vector<double>{106, 107, 100, 101, 102, 103, 104, 105});
  CHECK(by_id(simulation.group("slow"), "position")[14] + simulation.world().origin[0] == 0.4375);
  simulation.run();
  CHECK(by_id(simulation.group("slow"), "token") == std::vector<double>{6, 7, 0, 1, 2, 3, 4, 5});
  CHECK(by_id(simulation.group("slow"), "age") == std::vector<double>(8, 0.25 * (0.25 + 0.5)));
}
