#include <sphagnum/support/spline.hpp>

#include <algorithm>
#include <cmath>

namespace sphagnum {

Spline::Spline(std::vector<double> times, std::vector<double> values)
    : times_(std::move(times)), values_(std::move(values)), slopes_(times_.size()) {
  const std::size_t last = times_.size() - 1;
  const auto width = [&](std::size_t k) { return times_[k + 1] - times_[k]; };
  const auto secant = [&](std::size_t k) { return (values_[k + 1] - values_[k]) / width(k); };
  if (last == 1) {
    slopes_.assign(2, secant(0));
    return;
  }
  // The second derivative is continuous, and constant in the first and the last interval, so that a parabola
  // is met exactly. Thomas's algorithm solves that for the slopes.
  std::vector<double> upper(last, 1);
  slopes_[0] = 2 * secant(0);
  for (std::size_t k = 1; k < last; ++k) {
    const double diagonal = 2 * (width(k - 1) + width(k)) - width(k) * upper[k - 1];
    upper[k] = width(k - 1) / diagonal;
    slopes_[k] =
        (3 * (width(k) * secant(k - 1) + width(k - 1) * secant(k)) - width(k) * slopes_[k - 1]) / diagonal;
  }
  slopes_[last] = (2 * secant(last - 1) - slopes_[last - 1]) / (1 - upper[last - 1]);
  for (std::size_t k = last; k-- > 0;) slopes_[k] -= upper[k] * slopes_[k + 1];
  // Hyman's filter (1983), except at the record's own peaks.
  for (std::size_t k = 0; k <= last; ++k) {
    const double before = secant(std::max<std::size_t>(k, 1) - 1);
    const double after = secant(std::min(k, last - 1));
    if (before * after < 0) continue;
    const double steepest = std::copysign(3 * std::min(std::abs(before), std::abs(after)), before + after);
    slopes_[k] = std::clamp(slopes_[k], std::min(steepest, 0.0), std::max(steepest, 0.0));
  }
}

std::array<double, 3> Spline::operator()(double time) const {
  const auto k = static_cast<std::size_t>(std::upper_bound(times_.begin() + 1, times_.end() - 1, time) -
                                          times_.begin() - 1);
  const double width = times_[k + 1] - times_[k];
  const double secant = (values_[k + 1] - values_[k]) / width;
  const double square = (3 * secant - 2 * slopes_[k] - slopes_[k + 1]) / width;
  const double cube = (slopes_[k] + slopes_[k + 1] - 2 * secant) / (width * width);
  const double since = time - times_[k];
  return {values_[k] + since * (slopes_[k] + since * (square + since * cube)),
          slopes_[k] + since * (2 * square + 3 * since * cube), 2 * square + 6 * since * cube};
}

}  // namespace sphagnum
