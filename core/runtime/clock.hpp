#pragma once
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <set>

#include "program/model.hpp"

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

/// Chooses the end of each step, and sets the model's time to it.
class StepClock {
 public:
  explicit StepClock(Model& model) : model_(model) {}

  /// Begins a step of at most `longest`, and returns its length. The step ends no later than the host's
  /// `stop`, the scene's end, or `landing`, which is the next time that an output wants exactly.
  double begin_step(double longest, double stop, double landing);
  /// Where the host stopped next after the present time, so that a replay takes the same steps.
  double recorded_stop() const;
  /// No replay will go back before that time.
  void forget_stops(double time) { stops_.erase(stops_.begin(), stops_.upper_bound(time)); }

 private:
  void warn_if_crawling(double step);

  Model& model_;
  std::set<double> stops_;
  double longest_step_ = 0;
  bool has_warned_ = false;
};

}  // namespace sphagnum
