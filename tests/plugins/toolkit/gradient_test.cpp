#include <numbers>
#include <sphagnum/gradient.hpp>

#include "support/oracle.hpp"

using namespace sphagnum;

namespace {

/// The farthest that `gradients` lie from `row`, repeated; infinity if one is NaN.
double worst_error(const Array& gradients, const std::vector<double>& row) {
  double worst = 0;
  for (std::size_t k = 0; const double value : gradients.read_converted()) {
    const double error = std::abs(value - row[k++ % row.size()]);
    worst = std::isnan(error) ? INFINITY : std::max(worst, error);
  }
  return worst;
}

/// Of the two components 3x - 2y + z and 5y + 7.
Array linear_gradient(const oracle::Cloud<float>& cloud, double radius) {
  std::vector<float> values;
  for (auto point = cloud.values.begin(); point != cloud.values.end(); point += 3)
    values.insert(values.end(), {3 * point[0] - 2 * point[1] + point[2], 5 * point[1] + 7});
  return cloud_gradient(cloud.on(test_device()), Array(test_device(), values, 2), radius);
}

}  // namespace

TEST_CASE("a cloud's gradient is exact for linear values", "[gradient]") {
  CHECK(worst_error(linear_gradient(oracle::make_cloud(oracle::Shape::uniform, 2000, 3, 1), 0.45),
                    {3, -2, 1, 0, 5, 0}) < 1e-4);
  CHECK(worst_error(linear_gradient(oracle::make_cloud(oracle::Shape::duplicated, 2000, 3, 1), 0.9),
                    {3, -2, 1, 0, 5, 0}) < 1e-4);
  CHECK(worst_error(linear_gradient({3, {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 1}}, 1.8), {3, -2, 1, 0, 5, 0}) <
        1e-4);
}

TEST_CASE("a flat cloud has the part of the gradient that lies in it", "[gradient]") {
  // Spanned by (1, 2, 2) / 3 and, for a plane, (2, 1, -2) / 3.
  const bool is_plane = GENERATE(false, true);
  auto cloud = oracle::make_cloud(oracle::Shape::uniform, 1000, 3, 2);
  for (auto point = cloud.values.begin(); point != cloud.values.end(); point += 3) {
    const float along = point[0] / 3;
    const float across = is_plane ? point[1] / 3 : 0;
    std::ranges::copy(std::array{along + 2 * across, 2 * along + across, 2 * along - 2 * across}, point);
  }
  std::vector<double> expected =
      is_plane ? std::vector<double>{5, 4, -2, 20, 25, 10} : std::vector<double>{1, 2, 2, 10, 20, 20};
  for (double& part : expected) part /= 9;
  CHECK(worst_error(linear_gradient(cloud, 0.4), expected) < 1e-4);
}

TEST_CASE("a cloud's gradient is zero where nothing tells of it", "[gradient]") {
  CHECK(linear_gradient({3, {}}, 1).empty());
  CHECK(worst_error(linear_gradient({3, {1, 2, 3}}, 1), {0}) == 0);
  CHECK(worst_error(linear_gradient({3, {1, 2, 3, 1, 2, 3, 9, 9, 9}}, 1), {0}) == 0);
  const Array points(test_device(), std::vector<float>{0, 0, 0, 1, 1, 1}, 3);
  CHECK_THROWS_WITH(cloud_gradient(points, Array(test_device(), Scalar::float32, 3), 1),
                    says("2 rows of float"));
}

TEST_CASE("a cloud's gradient reaches across a period", "[gradient]") {
  constexpr double wave = 2 * std::numbers::pi;
  std::vector<float> points;
  std::vector<float> values;
  std::vector<double> expected;
  for (int k = 0; k < 100; ++k) {
    points.insert(points.end(), {static_cast<float>(k) / 100, 0});
    values.push_back(static_cast<float>(std::cos(wave * k / 100)));
    expected.insert(expected.end(), {-100 * std::sin(wave / 100) * std::sin(wave * k / 100), 0});
  }
  // With one neighbour on each side, the fit is the central difference.
  CHECK(worst_error(
            cloud_gradient(Array(test_device(), points, 2), Array(test_device(), values), 0.015, {1, 0}),
            expected) < 1e-3);
}

TEST_CASE("a volume's gradient is exact for quadratics, at its edges too", "[gradient]") {
  using Nodes = std::vector<std::size_t>;
  const Nodes nodes =
      GENERATE(Nodes{7, 5, 3}, Nodes{3, 2, 1}, Nodes{1, 1, 4}, Nodes{130, 3}, Nodes{2, 1}, Nodes{0, 4});
  CAPTURE(nodes);
  std::vector<double> spacing{0.125, 0.5, 2};
  spacing.resize(nodes.size());
  std::vector<float> values;
  std::vector<double> expected;
  for (std::size_t node = 0; node < nodes[0] * nodes[1] * (nodes.size() == 3 ? nodes[2] : 1); ++node) {
    double value = 0;
    std::vector<double> slopes;
    for (std::size_t axis = 0, rest = node; axis < nodes.size(); rest /= nodes[axis++]) {
      const double place = static_cast<double>(rest % nodes[axis]) * spacing[axis];
      value += place * place + place;
      slopes.push_back(nodes[axis] == 1 ? 0 : nodes[axis] == 2 ? spacing[axis] + 1 : 2 * place + 1);
    }
    for (const double factor : {1, -3}) {
      values.push_back(static_cast<float>(factor * value));
      for (const double slope : slopes) expected.push_back(factor * slope);
    }
  }
  const Array gradients = volume_gradient(Array(test_device(), values, 2), nodes, spacing);
  CHECK(gradients.size() * gradients.components() == expected.size());
  CHECK(worst_error(gradients, expected) < 1e-4);
}

TEST_CASE("a volume must be what its shape says", "[gradient]") {
  const Array values(test_device(), Scalar::float32, 6);
  CHECK_THROWS_WITH(volume_gradient(values, {2, 2}, {1, 1}), says("2 by 2 nodes"));
  CHECK_THROWS_WITH(volume_gradient(values, {6}, {1}), says("2 or 3"));
  CHECK_THROWS_WITH(volume_gradient(values, {2, 3}, {1, 0}), says("above zero"));
  CHECK_THROWS_WITH(volume_gradient(Array(test_device(), Scalar::int32, 6), {2, 3}, {1, 1}), says("not int"));
}
