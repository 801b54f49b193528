#include <numeric>
#include <sphagnum/kd_tree.hpp>

#include "support/oracle.hpp"

using namespace sphagnum;
using namespace oracle;

namespace {

std::vector<int> first_ids(std::size_t size) {
  std::vector<int> ids(size);
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

template <class Real>
Ranking<Real> rank_points(const Cloud<Real>& queries, const Cloud<Real>& points, const std::vector<int>& ids,
                          const Period& period = {}) {
  return rank_pairs<Real>(queries.size(), points.size(), [&](std::size_t query, std::size_t point) {
    return std::pair(squared_distance(queries, query, points, point, period), ids[point]);
  });
}

template <class Real>
void check_nearest(const KdTree::Nearest& found, const Ranking<Real>& ranking) {
  const int k = found.ids.components();
  CAPTURE(k);
  const auto [squares, ids] = first_of(ranking, k);
  REQUIRE(found.ids.read<int>() == ids);
  // OpenCL allows a square root 3 units in the last place.
  CHECK(std::ranges::equal(found.distances.read<Real>(), squares, [](Real distance, Real square) {
    const Real root = std::sqrt(square);
    return distance == root || std::abs(distance / root - 1) <= 4 * std::numeric_limits<Real>::epsilon();
  }));
}

template <class Real>
void check_within(const KdTree& tree, const Array& queries, double radius, const Ranking<Real>& ranking) {
  CAPTURE(radius);
  std::vector<std::uint32_t> offsets{0};
  std::vector<std::uint32_t> indices;
  for (const auto& row : ranking) {
    for (const auto& [square, id] : row) {
      if (square < static_cast<Real>(radius * radius)) indices.push_back(static_cast<std::uint32_t>(id));
    }
    offsets.push_back(static_cast<std::uint32_t>(indices.size()));
  }
  const NeighborLists lists = tree.within(queries, radius);
  REQUIRE(lists.offsets.read<std::uint32_t>() == offsets);
  CHECK(lists.indices.read<std::uint32_t>() == indices);
}

/// Points that take turns to lie at the origin and at (1, 1, 1).
Array two_heaps(const Device& device, std::size_t size) {
  std::vector<float> values(3 * size);
  for (std::size_t index = 0; index < values.size(); ++index) values[index] = index / 3 % 2 == 0 ? 0 : 1;
  return {device, values, 3};
}

}  // namespace

TEST_CASE("a KD-tree's searches equal brute force", "[kd_tree]") {
  const Device& device = test_device(BOTH_FORMS());
  const Shape shape = GENERATE(Shape::uniform, Shape::clustered, Shape::flat, Shape::duplicated);
  const std::size_t dimensions = GENERATE(2, 3);
  const std::size_t size = GENERATE(0, 1, 2, 3, 17, 33, 127, 128, 129, 257, 3000);
  CAPTURE(device.uses_vectors(), shape, dimensions, size);
  const auto points = make_cloud(shape, size, dimensions, 1);
  const auto queries = make_cloud(size % 2 == 0 ? shape : Shape::uniform, 127 + size % 3, dimensions, 2);
  const auto ranking = rank_points(queries, points, first_ids(size));
  const KdTree tree(points.on(device));
  for (const int k : {1, 5, 8, 64, 150}) check_nearest(tree.nearest(queries.on(device), k), ranking);
  // Points of the lattice lie at exactly 0.5, and must be left out.
  for (const double radius : {0.0, 0.1, 0.5, 1e30}) check_within(tree, queries.on(device), radius, ranking);
}

TEST_CASE("a KD-tree names points by id and finds their nearest images", "[kd_tree][small]") {
  const Device& device = test_device(BOTH_FORMS());
  const Shape shape = GENERATE(Shape::uniform, Shape::duplicated);
  // The cloud fills the second box once, and the third several times over.
  const Period period = GENERATE(Period{}, Period{2, 0, 2}, Period{1, 0.75, 0.8125});
  CAPTURE(device.uses_vectors(), shape, period);
  const auto points = make_cloud(shape, device.info().platform == "Oclgrind" ? 40 : 1000, 3, 3);
  std::vector<int> ids = first_ids(points.size());
  std::ranges::shuffle(ids, std::mt19937(4));
  for (int& id : ids) id = std::numeric_limits<int>::max() - 7 * id;
  const Array device_ids(device, ids);
  const KdTree tree(points.on(device), {.ids = &device_ids, .period = period});

  auto ranking = rank_points(points, points, ids, period);
  check_nearest(tree.nearest(points.on(device), 8), ranking);
  check_within(tree, points.on(device), 0.375, ranking);
  for (std::size_t query = 0; query < ids.size(); ++query) {
    std::erase_if(ranking[query], [&](const auto& pair) { return pair.second == ids[query]; });
  }
  check_nearest(tree.nearest_others(points.on(device), device_ids, 8), ranking);
}

TEST_CASE("a KD-tree of doubles tells apart what floats cannot", "[kd_tree][small]") {
  const Device& device = test_device(BOTH_FORMS());
  if (!device.info().has_double) return;
  auto points = make_cloud<double>(Shape::uniform, 70, 2, 5);
  for (double& value : points.values) value = 5e6 + value / 100;
  const Period period{0.02, 0};
  const KdTree tree(points.on(device), {.period = period});
  const auto ranking = rank_points(points, points, first_ids(points.size()), period);
  check_nearest(tree.nearest(points.on(device), 65), ranking);
  check_within(tree, points.on(device), 0.002, ranking);
}

TEST_CASE("a KD-tree is exact around one distant point", "[kd_tree]") {
  const Device& device = test_device(BOTH_FORMS());
  auto points = make_cloud(Shape::uniform, 1000, 3, 6);
  for (float& value : points.values) value = 8500 + value / 30;
  points.values.insert(points.values.end(), {0, 0, 0});
  check_within(KdTree(points.on(device)), points.on(device), 0.01,
               rank_points(points, points, first_ids(1001)));
}

TEST_CASE("a periodic KD-tree returns a neighbour once, or refuses", "[kd_tree]") {
  const Array points(test_device(), std::vector<float>{0.1F, 0, 1.4F, 0}, 2);
  const KdTree tree(points, {.period = {2.2, 2.2}});
  CHECK(tree.within(points, 1).indices.read<std::uint32_t>() == std::vector<std::uint32_t>{0, 1, 1, 0});
  CHECK(tree.nearest(points, 8).distances.read<float>()[1] == Approx(0.9));
  CHECK_THROWS_WITH(KdTree(points, {.period = {1.5, 1.5}}).within(points, 1), says("half the period 1.5"));
}

TEST_CASE("a KD-tree takes 100,000 copies each of two points", "[kd_tree]") {
  const Device& device = test_device(BOTH_FORMS());
  const Array points = two_heaps(device, 200'000);
  std::vector<int> ids = first_ids(points.size());
  const bool is_reversed = GENERATE(false, true);
  if (is_reversed) std::ranges::reverse(ids);
  const Array device_ids(device, ids);
  const KdTree tree(points, {.ids = &device_ids});
  std::vector<int> expected;
  for (const int id : ids) expected.insert(expected.end(), {id % 2, id % 2 + 2, id % 2 + 4, id % 2 + 6});
  const auto found = tree.nearest(points, 4);
  CHECK(std::ranges::equal(found.ids.read<int>(), expected));
  CHECK(std::ranges::count(found.distances.read<float>(), 0) == 800'000);
  CHECK_THROWS_WITH(tree.within(points, 1e-30), says("20000000000 neighbours overflow"));
}

TEST_CASE("a KD-tree's lists are never cut short", "[kd_tree]") {
  const Array points = make_cloud(Shape::uniform, 2000, 3, 7).on(test_device());
  CHECK(KdTree(points).within(points, 4).indices.size() == 2000UL * 2000);
}

TEST_CASE("a KD-tree answers no queries, and more than one batch of them", "[kd_tree]") {
  const KdTree tree(two_heaps(test_device(), 2));
  const std::size_t count = GENERATE(0, (1 << 22) + 3);
  // A pattern that does not repeat with the batches.
  std::vector<float> values(3 * count);
  std::vector<int> expected(count);
  for (std::size_t query = 0; query < count; query += 3) {
    std::fill_n(&values[3 * query], 3, 1.0F);
    expected[query] = 1;
  }
  const Array queries(test_device(), values, 3);
  CHECK(std::ranges::equal(tree.nearest(queries).ids.read<int>(), expected));
  const NeighborLists lists = tree.within(queries, 0.5);
  CHECK(std::ranges::equal(lists.offsets.read_converted(), first_ids(count + 1)));
  CHECK(std::ranges::equal(lists.indices.read_converted(), expected));
}

TEST_CASE("the Hausdorff distance equals brute force", "[kd_tree]") {
  const Device& device = test_device();
  const auto first = make_cloud(Shape::uniform, 500, 3, 8);
  const auto second = make_cloud(Shape::clustered, 300, 3, 9);
  const auto directed = [](const Cloud<float>& from, const Cloud<float>& to) {
    return std::sqrt(std::ranges::max(first_of(rank_points(from, to, first_ids(to.size())), 1).first));
  };
  CHECK(directed_hausdorff_distance(first.on(device), KdTree(second.on(device))) ==
        Approx(directed(first, second)));
  CHECK(directed_hausdorff_distance(second.on(device), KdTree(first.on(device))) ==
        Approx(directed(second, first)));
  const double both = std::max(directed(first, second), directed(second, first));
  CHECK(hausdorff_distance(first.on(device), second.on(device)) == Approx(both));
  CHECK(hausdorff_distance(second.on(device), first.on(device)) == Approx(both));

  const Array none(device, Scalar::float32, 0, 3);
  CHECK(hausdorff_distance(none, none) == 0);
  CHECK(std::isinf(hausdorff_distance(none, first.on(device))));
  CHECK(hausdorff_distance(two_heaps(device, 1), two_heaps(device, 2), {1, 1, 1.25}) == Approx(0.25));
}

TEST_CASE("a KD-tree names what is wrong with its input", "[kd_tree]") {
  const Device& device = test_device();
  auto cloud = make_cloud(Shape::uniform, 100, 2, 10);
  const Array points = cloud.on(device);
  const KdTree tree(points);
  cloud.values[35] = cloud.values[180] = GENERATE(NAN, -INFINITY);
  CHECK_THROWS_WITH(KdTree(cloud.on(device)), says("point 17 is not finite"));
  CHECK_THROWS_WITH(tree.nearest(cloud.on(device), 5), says("query 17 is not finite"));
  CHECK_THROWS_WITH(tree.within(cloud.on(device), 1), says("query 17 is not finite"));
  cloud.values[0] = 1e30F;
  CHECK_THROWS_WITH(KdTree(cloud.on(device)), says("point 0 is not from"));

  std::vector<int> ids = first_ids(100);
  ids[99] = -1;
  const Array negative(device, ids);
  const Array too_few(device, first_ids(99));
  CHECK_THROWS_WITH(KdTree(points, {.ids = &negative}), says("the id of point 99"));
  CHECK_THROWS_WITH(KdTree(points, {.ids = &too_few}), says("ids must be 100 rows"));
  CHECK_THROWS_WITH(tree.nearest_others(points, too_few), says("own ids must be 100 rows"));
  CHECK_THROWS_WITH(KdTree(points, {.period = {1, -1}}), says("period along y"));
  CHECK_THROWS_WITH(KdTree(points, {.period = {1, 1, 1}}), says("period along z"));
  CHECK_THROWS_WITH(KdTree(Array(device, Scalar::float32, 1, 4)), says("2 or 3 components"));
  CHECK_THROWS_WITH(KdTree(Array(device, Scalar::int32, 1, 3)), says("float or double"));
  CHECK_THROWS_WITH(tree.nearest(two_heaps(device, 1)), says("rows of 2 float"));
  CHECK_THROWS_WITH(tree.nearest(points, 0), says("at least 1"));
  CHECK_THROWS_WITH(tree.within(points, NAN), says("radius"));
}
