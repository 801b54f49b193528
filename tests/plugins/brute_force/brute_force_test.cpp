#include <sphagnum/brute_force.hpp>

#include "support/oracle.hpp"

using namespace sphagnum;
using namespace oracle;

namespace {

template <class Real>
void check_brute_force(const Device& device, const Cloud<Real>& points, const Cloud<Real>& queries, int k,
                       bool has_offsets) {
  CAPTURE(device.uses_vectors(), points.size(), queries.size(), points.dimensions, k, has_offsets);
  const auto point_offsets = make_cloud<Real>(Shape::duplicated, points.size(), 1, 3);
  const auto query_offsets = make_cloud<Real>(Shape::uniform, queries.size(), 1, 4);
  const auto pair = [&](std::size_t query, std::size_t point) {
    const Real square = squared_distance(queries, query, points, point);
    return std::pair(
        has_offsets ? square + point_offsets.values[point] + query_offsets.values[query] : square,
        static_cast<int>(point));
  };
  const auto [squares, indices] = first_of(rank_pairs<Real>(queries.size(), points.size(), pair), k);
  const Array of_points = point_offsets.on(device);
  const Array of_queries = query_offsets.on(device);
  const auto found =
      brute_force_nearest(points.on(device), queries.on(device), k,
                          has_offsets ? DistanceOffsets{&of_points, &of_queries} : DistanceOffsets{});
  REQUIRE(found.indices.template read<int>() == indices);
  CHECK(found.squared_distances.template read<Real>() == squares);
}

}  // namespace

TEST_CASE("brute force on the device equals the host's, bit for bit", "[brute_force]") {
  const Device& device = test_device(BOTH_FORMS());
  const Shape shape = GENERATE(Shape::uniform, Shape::clustered, Shape::flat, Shape::duplicated);
  const std::size_t dimensions = GENERATE(1, 3, 17);
  const std::size_t size = GENERATE(0, 1, 2, 15, 16, 17, 255, 257, 700);
  const auto points = make_cloud(shape, size, dimensions, 1);
  const auto queries = make_cloud(shape, size % 67 + 1, dimensions, 2);
  for (const int k : {1, 7, 300}) check_brute_force(device, points, queries, k, k == 7);
}

TEST_CASE("brute force takes no queries, and doubles", "[brute_force][small]") {
  const Device& device = test_device(BOTH_FORMS());
  check_brute_force(device, make_cloud(Shape::uniform, 5, 4, 5), Cloud<float>{4, {}}, 2, true);
  check_brute_force(device, make_cloud(Shape::uniform, 70, 4, 5), make_cloud(Shape::uniform, 5, 4, 6), 2,
                    true);
  if (!device.info().has_double) return;
  check_brute_force(device, make_cloud<double>(Shape::clustered, 300, 9, 5),
                    make_cloud<double>(Shape::clustered, 21, 9, 6), 4, true);
}

TEST_CASE("brute force in 512 dimensions carries on from one batch to the next", "[brute_force]") {
  const Device& device = test_device(BOTH_FORMS());
  const auto many = make_cloud(Shape::uniform, 16'500, 512, 7);
  const auto few = make_cloud(Shape::uniform, 3, 512, 8);
  check_brute_force(device, many, few, 200, true);
  check_brute_force(device, few, many, 2, true);
}

TEST_CASE("brute force needs no memory for each pair", "[brute_force]") {
  const Device device(test_device().info().is_gpu ? "gpu" : "cpu");
  const Array points = make_cloud(Shape::uniform, 20'000, 4, 9).on(device);
  const auto found = brute_force_nearest(points, points);
  CHECK(found.indices.read<int>().back() == 19'999);
  CHECK(device.peak_bytes() < 20'000'000);
}

TEST_CASE("brute force names what is wrong with its input", "[brute_force]") {
  const Device& device = test_device();
  const Array good(device, std::vector<float>{1, 2, 3});
  const Array bad(device, std::vector<float>{1, 2, NAN});
  const Array row(device, std::vector<float>{1, 2, 3}, 3);
  CHECK_THROWS_WITH(brute_force_nearest(bad, good), says("point 2 is not finite"));
  CHECK_THROWS_WITH(brute_force_nearest(good, bad), says("query 2 is not finite"));
  CHECK_THROWS_WITH(brute_force_nearest(good, good, 1, {.points = &bad}),
                    says("point offset 2 is not finite"));
  CHECK_THROWS_WITH(brute_force_nearest(good, good, 1, {.queries = &row}),
                    says("query offsets must be 3 rows"));
  CHECK_THROWS_WITH(brute_force_nearest(good, row), says("rows of 1 float"));
  CHECK_THROWS_WITH(brute_force_nearest(good, good, -1), says("at least 1"));
}
