#pragma once
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace sphagnum {

/// Times closer than this are one time: 3 × 0.1 and 0.3 must not be two frames.
inline double time_slack(double time) { return 8 * std::numeric_limits<double>::epsilon() * std::abs(time); }

/// The first multiple of `every` after `time`, as the decimal that the user has in mind.
inline double next_multiple(double time, double every) {
  const double count = std::floor((time + time_slack(time)) / every) + 1;
  const double exact = count * every;
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.begin(), digits.end(), exact, std::chars_format::general, 15).ptr;
  double rounded = exact;
  std::from_chars(digits.data(), end, rounded);
  return std::max(std::abs(rounded - exact) <= time_slack(exact) / 2 ? rounded : exact,
                  time + 2 * time_slack(time));
}

}  // namespace sphagnum
