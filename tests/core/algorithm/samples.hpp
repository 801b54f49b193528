#pragma once
// Seeded inputs that the algorithms' tests share.
#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <random>
#include <sphagnum/algorithm.hpp>

#include "support/testing.hpp"

using Indices = std::vector<std::uint32_t>;

/// Around a work-group, a tile and a chunk of either shape. Oclgrind, which interprets kernels, gets a few.
inline std::vector<std::size_t> awkward_sizes(const sphagnum::Device& device) {
  if (device.info().platform == "Oclgrind") return {0, 1, 257, 3841};
  return {0,    1,    2,    31,   33,   65,   255,  256,   257,   2047,
          2048, 2049, 3839, 3840, 3841, 8192, 8193, 16384, 16385, 65537};
}

/// Whole numbers from `low` to `high`, so that sums are exact in any order.
template <class T>
std::vector<T> whole_numbers(std::size_t size, std::int64_t low, std::int64_t high) {
  std::mt19937_64 engine(size + high);
  std::vector<T> values(size);
  for (T& value : values)
    value = static_cast<T>(low + static_cast<std::int64_t>(engine() % (high - low + 1)));
  return values;
}

inline Indices first_indices(std::size_t size) {
  Indices indices(size);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// Compares out of Catch2's sight, which would print every value of a failure.
template <class T>
bool holds(const sphagnum::Array& array, const std::vector<T>& expected) {
  return array.read<T>() == expected;
}
