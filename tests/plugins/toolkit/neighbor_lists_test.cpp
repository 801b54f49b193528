#include <sphagnum/neighbor_lists.hpp>

#include "support/oracle.hpp"

using namespace sphagnum;

namespace {

using oracle::Cloud;
using oracle::make_cloud;
using Cloudy = oracle::Shape;

/// Tries every pair. One within rounding of the radius may fall either way, unless it lies exactly on it.
template <class Real>
void check_lists(const Device& device, const Cloud<Real>& points, const Cloud<Real>* queries, double radius,
                 const Period& period = {}) {
  const NeighborLists lists = queries != nullptr
                                  ? neighbor_lists(points.on(device), queries->on(device), radius, period)
                                  : neighbor_lists(points.on(device), radius, period);
  const Cloud<Real>& targets = queries != nullptr ? *queries : points;
  const auto offsets = lists.offsets.read<std::uint32_t>();
  const auto indices = lists.indices.read<std::uint32_t>();
  REQUIRE(offsets.size() == targets.size() + 1);
  REQUIRE(offsets.front() == 0);
  REQUIRE(offsets.back() == indices.size());
  std::size_t wrong = 0;
  for (std::size_t target = 0; target < targets.size(); ++target) {
    std::vector<int> times(points.size());
    for (std::size_t at = offsets[target]; at < offsets[target + 1]; ++at) ++times.at(indices[at]);
    for (std::size_t point = 0; point < points.size(); ++point) {
      const double ratio =
          oracle::squared_distance(targets, target, points, point, period) / (radius * radius);
      const bool is_near = ratio < 1 && (queries != nullptr || point != target);
      const bool is_doubtful = ratio != 1 && std::abs(ratio - 1) < 1e-5;
      if (is_doubtful ? times[point] > 1 : times[point] != (is_near ? 1 : 0)) ++wrong;
    }
  }
  CHECK(wrong == 0);
}

template <class Real>
void check_own_lists(const Device& device, const Cloud<Real>& points, double radius,
                     const Period& period = {}) {
  check_lists<Real>(device, points, nullptr, radius, period);
}

}  // namespace

TEST_CASE("neighbour lists equal brute force", "[lists]") {
  const Device& device = test_device(BOTH_FORMS());
  const Cloudy shape = GENERATE(Cloudy::uniform, Cloudy::clustered, Cloudy::flat, Cloudy::duplicated);
  const std::size_t size = GENERATE(0, 1, 2, 17, 127, 128, 129, 700);
  CAPTURE(device.uses_vectors(), shape, size);
  const auto points = make_cloud(shape, size, 3, 1);
  const auto queries = make_cloud(Cloudy::uniform, size == 17 ? 0 : 130, 3, 2);
  // Points of the lattice lie at exactly 0.5, and must be left out.
  for (const double radius : {0.1, 0.5}) {
    check_own_lists(device, points, radius);
    check_lists(device, points, &queries, radius);
  }
}

TEST_CASE("periodic neighbour lists hold each nearest image once", "[lists]") {
  const Device& device = test_device(BOTH_FORMS());
  // The cloud fills the first box once, and the second several times over.
  for (const Period& period : {Period{2, 0}, Period{0.75, 0.8125}}) {
    const auto points = make_cloud(Cloudy::uniform, 600, 2, 3);
    const auto queries = make_cloud(Cloudy::clustered, 100, 2, 4);
    check_own_lists(device, points, 0.37, period);
    check_lists(device, points, &queries, 0.05, period);
  }
  const Array pair(device, std::vector<float>{0.1F, 0, 1.4F, 0}, 2);
  CHECK(neighbor_lists(pair, 1, {2.2, 2.2}).indices.read<std::uint32_t>() ==
        std::vector<std::uint32_t>{1, 0});
  CHECK_THROWS_WITH(neighbor_lists(pair, 1, {1.5, 1.5}), says("half a period"));
}

TEST_CASE("neighbour lists are never cut short", "[lists]") {
  check_own_lists(test_device(BOTH_FORMS()), make_cloud(Cloudy::uniform, 2500, 3, 5), 4);
}

TEST_CASE("neighbour lists find a point at a negative coordinate", "[lists]") {
  const Cloud<float> query{3, {0.2F, 0, 0}};
  check_lists(test_device(), Cloud<float>{3, {-0.3F, 0, 0}}, &query, 0.6);
}

TEST_CASE("one distant point costs neighbour lists no memory", "[lists]") {
  const Device& device = test_device();
  auto points = make_cloud(Cloudy::uniform, 1000, 3, 6);
  for (float& value : points.values) value = 8500 + value / 30;
  points.values.insert(points.values.end(), {0, 0, 0});
  const std::size_t before = device.peak_bytes();
  check_own_lists(device, points, 0.01);
  CHECK(device.peak_bytes() - before < 1'000'000);
}

TEST_CASE("neighbour lists of doubles work in map coordinates", "[lists]") {
  if (!test_device().info().has_double) return;
  auto points = make_cloud<double>(Cloudy::uniform, 500, 2, 7);
  for (double& value : points.values) value = 5e6 + value / 100;
  check_own_lists(test_device(), points, 0.002);
}

TEST_CASE("neighbour lists refuse what they cannot search", "[lists]") {
  auto cloud = make_cloud(Cloudy::uniform, 100, 3, 8);
  const Array points = cloud.on(test_device());
  cloud.values[52] = NAN;
  CHECK_THROWS_WITH(neighbor_lists(cloud.on(test_device()), 1), says("point 17 is not finite"));
  CHECK_THROWS_WITH(neighbor_lists(points, cloud.on(test_device()), 1), says("query 17 is not finite"));
  CHECK_THROWS_WITH(neighbor_lists(points, Array(test_device(), Scalar::float32, 0, 2), 1),
                    says("like the points"));
  CHECK_THROWS_WITH(neighbor_lists(Array(test_device(), Scalar::int32, 0, 3), 1), says("2 or 3 reals"));
  for (const double radius : {0.0, -1.0, double{NAN}})
    CHECK_THROWS_WITH(neighbor_lists(points, radius), says("the radius must"));
}
