#pragma once
// Seeded clouds, and the answers that a search must give, found by trying every pair on the host.
#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <sphagnum/array.hpp>

#include "support/testing.hpp"

namespace oracle {

enum class Shape { uniform, clustered, flat, duplicated };

template <class Real>
struct Cloud {
  std::size_t dimensions;
  std::vector<Real> values;

  std::size_t size() const { return values.size() / dimensions; }
  sphagnum::Array on(const sphagnum::Device& device) const {
    return {device, values, static_cast<int>(dimensions)};
  }
};

/// Points from -1 to 1 or so. The duplicated ones lie on a lattice, so that distinct points tie as well.
template <class Real = float>
Cloud<Real> make_cloud(Shape shape, std::size_t size, std::size_t dimensions, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<Real> uniform(-1, 1);
  Cloud<Real> cloud{dimensions, {}};
  for (std::size_t point = 0; point < size; ++point) {
    const auto cluster = static_cast<Real>(random() % 5);
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      Real value = uniform(random);
      if (shape == Shape::clustered)
        value = std::sin(cluster * Real(axis + 1)) + value * std::exp(-3 * cluster);
      if (shape == Shape::flat && axis == 1) value = 0.25;
      if (shape == Shape::duplicated) value = std::round(value * 2) / 2;
      cloud.values.push_back(value);
    }
  }
  return cloud;
}

/// Rounds as the kernels promise to, so that results can be compared for equality.
template <class Real>
Real squared_distance(const Cloud<Real>& queries, std::size_t query, const Cloud<Real>& points,
                      std::size_t point, std::span<const double> period = {}) {
  Real sum = 0;
  for (std::size_t axis = 0; axis < points.dimensions; ++axis) {
    Real difference =
        queries.values[query * points.dimensions + axis] - points.values[point * points.dimensions + axis];
    if (!period.empty() && period[axis] != 0) difference = std::remainder(difference, Real(period[axis]));
    sum = std::fma(difference, difference, sum);
  }
  return sum;
}

/// For each query, the squared distance and the id of every point, in the order of the results.
template <class Real>
using Ranking = std::vector<std::vector<std::pair<Real, int>>>;

template <class Real, class Pair>
Ranking<Real> rank_pairs(std::size_t queries, std::size_t points, const Pair& pair) {
  Ranking<Real> ranking(queries);
  for (std::size_t query = 0; query < queries; ++query) {
    for (std::size_t point = 0; point < points; ++point) ranking[query].push_back(pair(query, point));
    std::ranges::sort(ranking[query]);
  }
  return ranking;
}

/// The first `k` of each row, padded as results are.
template <class Real>
std::pair<std::vector<Real>, std::vector<int>> first_of(Ranking<Real> ranking, int k) {
  std::pair<std::vector<Real>, std::vector<int>> columns;
  for (auto& row : ranking) {
    row.resize(static_cast<std::size_t>(k), {std::numeric_limits<Real>::infinity(), -1});
    for (const auto& [distance, id] : row) {
      columns.first.push_back(distance);
      columns.second.push_back(id);
    }
  }
  return columns;
}

}  // namespace oracle
