// Groups of many shapes.
#include <fmt/format.h>

#include <sphagnum/bounded_shape.hpp>

#include "support/logged_scene.hpp"

using namespace sphagnum;

namespace {

/// The one particle at (x + 1/2, 1/2), as a shape that counts how often it is asked about a point.
class CountingCell : public BoundedShape {
 public:
  CountingCell(double x, std::size_t& questions) : x_(x), questions_(questions) {}
  double estimated_count() const override { return 1; }
  Particles fill() const override { return {{{x_ + 0.5, 0.5, 0}}}; }
  Box bounds() const override { return {{x_, 0, 0}, {x_ + 1, 1, 0}}; }
  bool contains(const Vector& point) const override {
    ++questions_;
    return std::abs(point[0] - x_ - 0.5) < 0.5 && std::abs(point[1] - 0.5) < 0.5;
  }

 private:
  double x_;
  std::size_t& questions_;
};

}  // namespace

TEST_CASE("Filling asks each of many shapes about a few points only") {
  std::size_t questions = 0;
  Registry registry = test_plugins();
  registry.add(ShapeType{"cell",
                         "One particle.",
                         {{.name = "x", .doc = "Its left side."}},
                         [&](Context&, const Options& options) {
                           return std::make_unique<CountingCell>(options.real("x"), questions);
                         }});
  const auto cells = [](int first) {
    std::string list;
    for (int k = 0; k < 500; ++k) list += fmt::format("cell: {{x: {}}}, ", k * 7 % 500 * 4 + first);
    return list;
  };
  LoggedScene scene;
  const Simulation simulation = scene.load(fmt::format(R"(dimensions: 2
spacing: 1
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [0, 0], max: [2000, 1]}}], cut: [{}]}}
  posts: {{kind: wall, fill: [{}{}]}}
)",
                                                       cells(0), cells(2), cells(2)),
                                           registry);
  CHECK(simulation.group("posts").size() == 500);
  std::vector<double> expected;
  for (int x = 1; x < 2000; x += 2) expected.insert(expected.end(), {x + 0.5, 0.5});
  CHECK(by_id(simulation.group("water"), "position") == expected);
  // Asking every shape would take two million.
  CHECK(questions < 10'000);
}
