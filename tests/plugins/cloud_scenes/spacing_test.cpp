// Points that do not lie at the scene's spacing.
#include <fmt/format.h>

#include <cmath>
#include <random>

#include "point_scene.hpp"

namespace {

struct Cloud {
  int dimensions;
  /// Points along each axis.
  std::array<int, 3> rows;
  /// In the scene's spacings.
  sphagnum::Vector steps;
  /// The width of the range in which each is displaced at random, in steps.
  double jitter = 0;
};

/// For that lattice, turned by 0.4 radians about z.
std::string warnings_for(const Cloud& cloud, const std::string& kind = "fluid, density: 1000") {
  std::mt19937 random(1);
  const auto place = [&](int row, double step) {
    return step * (row + cloud.jitter * static_cast<double>(random()) / 0x1p32);
  };
  std::string text = "x,y,z\n";
  const auto [across, along, up] = cloud.rows;
  for (int k = 0; k < across * along * up; ++k) {
    const double x = place(k % across, cloud.steps[0]);
    const double y = place(k / across % along, cloud.steps[1]);
    const double z = cloud.dimensions == 2 ? 0 : place(k / across / along, cloud.steps[2]);
    text += fmt::format("{},{},{}\n", x * std::cos(0.4) - y * std::sin(0.4),
                        x * std::sin(0.4) + y * std::cos(0.4), z);
  }
  PointScene scene;
  scene.read("p.csv", text, "", cloud.dimensions, kind);
  return scene.warnings;
}

/// The spacing that a warning gives for the points.
double reported_spacing(const Cloud& cloud) {
  const std::string warnings = warnings_for(cloud);
  REQUIRE_THAT(warnings, says("lie about ") && says("the scene's spacing is 1 m"));
  return std::stod(warnings.substr(warnings.find("lie about ") + 10));
}

}  // namespace

TEST_CASE("points at another spacing get a warning with both spacings", "[points]") {
  CHECK_THAT(warnings_for({2, {5, 5, 1}, {2, 2}}), says("about 2 m apart") && says("0.25 times the mass"));
  CHECK_THAT(warnings_for({3, {6, 6, 6}, {0.5, 0.5, 0.5}}),
             says("about 0.5 m apart") && says("8 times the mass"));
  CHECK(reported_spacing({2, {30, 2, 1}, {1.5, 1.5}}) == 1.5);
  CHECK(reported_spacing({3, {12, 12, 12}, {1.1, 1.1, 1.1}}) == 1.1);
  CHECK(reported_spacing({2, {40, 20, 1}, {1, 2}}) == Approx(std::sqrt(2)).epsilon(0.03));
  CHECK(reported_spacing({2, {40, 40, 1}, {0.8, 0.8}, 1}) == Approx(0.8).epsilon(0.04));
  CHECK(reported_spacing({3, {16, 16, 16}, {1.3, 1.3, 1.3}, 1}) == Approx(1.3).epsilon(0.04));
}

TEST_CASE("points at the scene's spacing get no warning, however thin or irregular their cloud", "[points]") {
  for (const double jitter : {0.0, 0.3, 1.0}) {
    for (const int rows : {1, 2, 3, 4, 5, 7, 14}) {
      CAPTURE(jitter, rows);
      CHECK(warnings_for({2, {60, rows, 1}, {1, 1}, jitter}).empty());
      CHECK(warnings_for({3, {14, 14, rows}, {1, 1, 1}, jitter}).empty());
    }
  }
  CHECK(warnings_for({2, {2, 2, 1}, {9, 9}}).empty());
  CHECK(warnings_for({2, {9, 9, 1}, {2, 2}}, "points").empty());
}

TEST_CASE("a cloud of which only a part is sparse is warned of", "[points]") {
  // The upper half has twice the spacing, and so a fifth of the points.
  std::string text = "x,y\n";
  for (int row = 0; row < 80; ++row) {
    const int step = row < 40 ? 1 : 2;
    for (int column = 0; column < 60 && row % step == 0; column += step)
      text += fmt::format("{},{}\n", column, row);
  }
  PointScene scene;
  scene.read("p.csv", text, "", 2, "fluid, density: 1000");
  CHECK_THAT(scene.warnings, says("the scene's spacing is 1 m"));
}
