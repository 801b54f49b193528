// Smooths a noisy field on a cloud with neighbour lists and a sparse product, all on the device.
// Usage: smooth_cloud [cpu|gpu|INDEX]
#include <cmath>
#include <cstdio>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/elementwise.hpp>
#include <sphagnum/neighbor_lists.hpp>
#include <sphagnum/random.hpp>
#include <sphagnum/sparse.hpp>

using namespace sphagnum;

/// Each point's mean of its own and its neighbours' values.
Array smooth(const Array& points, const Array& field, double radius) {
  auto [offsets, indices] = neighbor_lists(points, radius);
  const auto ones = [](const Array& like) { return elementwise("1", {{"k", like}}, {Scalar::float32}); };
  Array weights = ones(indices);
  const SparseMatrix near(std::move(offsets), std::move(indices), std::move(weights), points.size());
  return elementwise("(own + sum) / (1 + count)",
                     {{"own", field}, {"sum", near.multiply(field)}, {"count", near.multiply(ones(field))}});
}

double root_mean_square_error(const Array& field, const Array& truth) {
  const Array squares = elementwise("(a - b)^2", {{"a", field}, {"b", truth}});
  return std::sqrt(reduce(squares, Reduction::sum).read_converted()[0] / static_cast<double>(field.size()));
}

int main(int count, char** arguments) try {
  const Device device(count > 1 ? arguments[1] : "");
  const Array points = random_uniform(device, {.seed = 1}, Scalar::float32, 100'000, 2);
  const Array noise = random_uniform(device, {.seed = 2}, Scalar::float32, points.size());
  const Array truth = elementwise("cos(pi * p.x) * cos(pi * p.y)", {{"p", points}});
  const Array noisy = elementwise("truth + noise - 0.5", {{"truth", truth}, {"noise", noise}});
  std::printf("error before: %.2f\n", root_mean_square_error(noisy, truth));
  std::printf("error after: %.2f\n", root_mean_square_error(smooth(points, noisy, 0.018), truth));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
