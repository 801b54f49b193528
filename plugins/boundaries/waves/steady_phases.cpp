#include "steady_phases.hpp"

#include <Eigen/Core>
#include <numbers>

namespace sphagnum {

void choose_steady_phases(std::span<Harmonic> sea, double peak_frequency, std::span<const double> draws) {
  constexpr double turn = 2 * std::numbers::pi;
  constexpr Eigen::Index fewest_periods = 80;
  constexpr Eigen::Index most_periods = 1000;
  const Eigen::Index count = std::ssize(sea);
  const Eigen::Map<const Eigen::MatrixXd> turns(draws.data(), count, std::ssize(draws) / count);
  Eigen::MatrixXcd waves(most_periods, count);
  double variance = 0;
  for (Eigen::Index k = 0; const auto& [amplitude, frequency, phase] : sea) {
    for (Eigen::Index period = 0; period < most_periods; ++period)
      waves(period, k) =
          std::polar(amplitude, frequency / peak_frequency * turn * static_cast<double>(period));
    variance += amplitude * amplitude;
    ++k;
  }
  // The square of the envelope, once in each period and for each set.
  const Eigen::MatrixXcd phases = turns.unaryExpr([](double share) { return std::polar(1.0, turn * share); });
  const Eigen::ArrayXXd squares = (waves * phases).array().abs2() / variance;
  Eigen::ArrayXd sums = squares.topRows(fewest_periods).colwise().sum();
  Eigen::ArrayXd worst = Eigen::ArrayXd::Zero(sums.size());
  for (Eigen::Index period = fewest_periods; period < most_periods; ++period) {
    worst = worst.max((sums / static_cast<double>(period) - 1).abs());
    sums += squares.row(period).transpose();
  }
  Eigen::Index best = 0;
  worst.minCoeff(&best);
  for (Eigen::Index k = 0; Harmonic& harmonic : sea) harmonic.phase = turn * turns(k++, best);
}

}  // namespace sphagnum
