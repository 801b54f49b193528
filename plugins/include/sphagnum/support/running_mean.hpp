#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// The means over time of a row of values, by the trapezoidal rule. A NaN stands for a place that is dry, and
/// each mean is over the time in which its place was wet.
class RunningMean {
 public:
  /// It reads the key `from_time`.
  RunningMean(const Context& context, const Options& options);

  bool has_begun() const { return context_.time >= from_time_; }
  /// The values at the present time.
  void add(std::span<const double> values);
  /// Up to the present time, at which the row has these values. It keeps nothing of them, so the means do not
  /// depend on how often they are asked for.
  std::vector<double> means(std::span<const double> values) const;

  void keep(const State& state);

 private:
  const Context& context_;
  double from_time_;
  /// Of the last values. Before the first, the row is taken to have had those since `from_time_`.
  double time_;
  std::vector<double> last_;
  std::vector<double> sums_;
  std::vector<double> durations_;
};

}  // namespace sphagnum
