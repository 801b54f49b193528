#pragma once
#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

using Numbers = std::vector<double>;

/// Infinity if the sizes differ or a value is NaN, so that neither can pass a test.
inline double largest_difference(const Numbers& actual, const Numbers& expected) {
  double largest = actual.size() == expected.size() ? 0 : std::numeric_limits<double>::infinity();
  for (std::size_t k = 0; k < std::min(actual.size(), expected.size()); ++k) {
    const double difference = std::abs(actual[k] - expected[k]);
    largest =
        std::isnan(difference) ? std::numeric_limits<double>::infinity() : std::max(largest, difference);
  }
  return largest;
}

/// The same on every standard library, and exact in single precision.
inline Numbers random_numbers(std::mt19937& random, std::size_t count, double low, double high) {
  Numbers numbers(count);
  for (double& number : numbers)
    number = static_cast<float>(low + (high - low) * static_cast<double>(random()) / 0x1p32);
  return numbers;
}

/// Component `first` of rows that have `width` of them.
inline Numbers component_of(const Numbers& rows, std::size_t first, std::size_t width) {
  Numbers values;
  for (std::size_t k = first; k < rows.size(); k += width) values.push_back(rows[k]);
  return values;
}
