// Scenes with enough particles for their set-up to run on several threads.
#include <fmt/format.h>

#include <atomic>
#include <numbers>
#include <numeric>
#include <sphagnum/internal/host_vectors.hpp>
#include <sphagnum/support/hydrostatic.hpp>
#include <sphagnum/support/lattice.hpp>
#include <thread>

#include "support/logged_scene.hpp"

using namespace sphagnum;

namespace {

/// A square of 400 m from zero, which counts the questions that come from other threads than its maker's.
class WatchfulSquare : public LatticeShape {
 public:
  WatchfulSquare(const World& world, std::atomic<int>& strangers) : world_(world), strangers_(strangers) {}
  double estimated_count() const override { return 400 * 400; }
  Box bounds() const override { return {{0, 0, 0}, {400, 400, 0}}; }
  std::vector<Vector> fill_part(const Ranks& ranks) const override {
    return fill_within_bounds(world_, {}, *this, ranks);
  }
  bool contains(const Vector& point) const override {
    if (std::this_thread::get_id() != maker_) ++strangers_;
    return point[0] >= 0 && point[0] <= 400 && point[1] >= 0 && point[1] <= 400;
  }

 private:
  const World& world_;
  std::atomic<int>& strangers_;
  std::thread::id maker_ = std::this_thread::get_id();
};

}  // namespace

TEST_CASE("A plugin's shape is asked by one thread only") {
  const std::string scheme = GENERATE("flow: {speed: 1}", "wcsph: {sound_speed: 10}");
  const bool is_cut = GENERATE(false, true);
  std::atomic<int> strangers = 0;
  Registry registry = test_plugins();
  registry.add(ShapeType{"square", "A square.", {}, [&](Context& context, const Options&) {
                           return std::make_unique<WatchfulSquare>(context.world, strangers);
                         }});
  LoggedScene scene;
  const Simulation simulation = scene.load(
      fmt::format(R"(dimensions: 2
spacing: 1
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [0, 0], max: [800, 400]}}]{}
stages: [{}]
)",
                  is_cut ? ", cut: [square: {}]}" : "}\n  block: {kind: wall, fill: [square: {}]}", scheme),
      registry);
  CHECK(simulation.group("water").size() == 160'000);
  CHECK(strangers == 0);
}

TEST_CASE("A large disc has its true mass, and two large pools their own hydrostatic pressures") {
  LoggedScene scene;
  const Simulation simulation = scene.load(R"(dimensions: 2
spacing: 1
gravity: [0, -10]
groups:
  disc: {kind: fluid, density: 1000, fill: [sphere: {center: [-400.3, 0.2], radius: 250}]}
  pools:
    kind: fluid
    density: 800
    fill: [box: {min: [0, 0], max: [700, 300]}]
    cut: [box: {min: [300, -1], max: [310, 301]}, box: {min: [305, 200], max: [701, 301]}]
stages: [flow: {speed: 100}]
)");
  const std::vector<double> masses = simulation.group("disc").field("mass").read();
  CHECK(std::abs(std::accumulate(masses.begin(), masses.end(), 0.0) / (1000 * std::numbers::pi * 250 * 250) -
                 1) < 1e-5);

  Group& pools = simulation.group("pools");
  const std::vector<double> pressures = hydrostatic_pressures(simulation.world(), {&pools})[0];
  const std::vector<Vector> positions = pools.position().read_vectors();
  REQUIRE(positions.size() == 300 * 300 + 390 * 200);
  double worst = 0;
  for (std::size_t k = 0; k < positions.size(); ++k) {
    const double depth = (positions[k][0] < 305 ? 300 : 200) - positions[k][1];
    worst = std::max(worst, std::abs(pressures[k] - 800 * 10 * depth));
  }
  CHECK(worst < 1e-3);
}

TEST_CASE("A large field of vectors reads back as it was written or filled") {
  const int dimensions = GENERATE(2, 3);
  const Scalar real = GENERATE(Scalar::float32, Scalar::float64);
  if (real == Scalar::float64 && !test_device().info().has_double) return;
  Group group(test_device(), "points", GroupKind::points, dimensions, real);
  group.resize(150'001);
  Field& field = group.declare({.name = "velocity", .type = FieldType::vector});
  const auto reads_as = [&](const std::vector<Vector>& expected) {
    std::vector<double> flat;
    for (const Vector& row : expected) flat.insert(flat.end(), row.begin(), row.begin() + dimensions);
    const HostVectors copy(field);
    return copy.size() == expected.size() && copy[copy.size() - 1] == expected.back() &&
           field.read_vectors() == expected && field.read() == flat &&
           field.values().read_converted() == flat;
  };
  std::vector<Vector> vectors(group.size(), Vector{1, 2, dimensions == 3 ? 3.0 : 0});
  field.fill({vectors[0].begin(), vectors[0].begin() + dimensions});
  CHECK(reads_as(vectors));
  for (std::size_t k = 0; k < vectors.size(); ++k) vectors[k][1] = static_cast<double>(k) / 4;
  field.write_vectors(vectors);
  CHECK(reads_as(vectors));
}
