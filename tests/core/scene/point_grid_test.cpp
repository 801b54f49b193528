#include <random>
#include <sphagnum/support/point_grid.hpp>

#include "support/testing.hpp"

namespace {

using namespace sphagnum;

/// In the cube from -1 to 1, or the square.
std::vector<Vector> scattered_points(std::size_t count, std::size_t axes) {
  std::mt19937 engine(count);
  std::uniform_real_distribution<double> coordinate(-1, 1);
  std::vector<Vector> points(count);
  for (Vector& point : points) std::generate_n(point.begin(), axes, [&] { return coordinate(engine); });
  return points;
}

std::vector<Vector> offsets_by_brute_force(const std::vector<Vector>& points, const Vector& periods,
                                           const Vector& place, double reach) {
  std::vector<Vector> images = points;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (periods[axis] == 0) continue;
    Vector shift{};
    shift[axis] = periods[axis];
    for (const Vector& point : std::vector(images))
      images.insert(images.end(), {point + shift, point - shift});
  }
  std::vector<Vector> offsets;
  for (const Vector& image : images) {
    if (length(image - place) < reach) offsets.push_back(image - place);
  }
  std::ranges::sort(offsets);
  return offsets;
}

}  // namespace

TEST_CASE("A point grid finds the points and images that brute force finds", "[point_grid]") {
  const std::size_t axes = GENERATE(2, 3);
  const std::size_t periodic_axes = GENERATE(0, 1, 3);
  const std::size_t count = GENERATE(0, 1, 100);
  // The longer reach is more than half a period, so it meets two images of some points.
  const double reach = GENERATE(0.2, 1.3);
  const double cell_width = reach * GENERATE(0.7, 6.0);
  CAPTURE(axes, periodic_axes, count, reach, cell_width);
  Box periodic;
  std::fill_n(periodic.min.begin(), std::min(axes, periodic_axes), -1);
  std::fill_n(periodic.max.begin(), std::min(axes, periodic_axes), 1);
  const std::vector<Vector> points = scattered_points(count, axes);
  PointGrid grid(axes, periodic, reach, cell_width);
  grid.add(points);
  for (const Vector& place : scattered_points(30, axes)) {
    std::vector<Vector> found;
    grid.for_each_near(place, [&](const Vector& offset) { found.push_back(offset); });
    std::ranges::sort(found);
    REQUIRE(found == offsets_by_brute_force(points, periodic.max - periodic.min, place, reach));
    REQUIRE(grid.has_point_near(place) == !found.empty());
  }
}

TEST_CASE("A point grid takes coincident and far points, and leaves out one at its reach", "[point_grid]") {
  PointGrid grid(3, {}, 0.5, 1);
  grid.add(std::vector<Vector>{{1, 0, 0}, {1, 0, 0}, {1e30, -1e30, 0}});
  int count = 0;
  grid.for_each_near({1, 0, 0}, [&](const Vector&) { ++count; });
  CHECK(count == 2);
  CHECK_FALSE(grid.has_point_near({1.5, 0, 0}));
  CHECK(grid.has_point_near({1e30, -1e30, 0}));
  CHECK_FALSE(grid.has_point_near({2e30, -1e30, 0}));
}
