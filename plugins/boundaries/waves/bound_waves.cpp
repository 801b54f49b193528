#include "bound_waves.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sphagnum {
namespace {

/// Only the strongest harmonics of a long record are paired.
constexpr std::size_t most_paired = 1024;

/// A harmonic of unit amplitude. All three numbers change sign for the wave at a difference of frequencies.
struct Primary {
  double frequency;
  double wave_number;
  double transfer;
};

/// For one ordered pair: the wave that is bound to it, as a factor on the cosine of the sum of their phases,
/// and the piston's travel, as one on the sine.
struct Bound {
  double elevation;
  double travel;
};

/// From the free surface's conditions at the second order (Longuet-Higgins and Stewart 1962; Dalzell 1999).
Bound bound_to(const Flume& flume, const Primary& one, const Primary& other) {
  const double g = flume.gravity;
  const double frequency = one.frequency + other.frequency;
  const double k = one.wave_number + other.wave_number;
  const double speeds = g * g * one.wave_number * other.wave_number / (one.frequency * other.frequency) -
                        one.frequency * other.frequency;
  const auto forcing = [&](const Primary& wave) {
    return std::pow(g * wave.wave_number, 2) / wave.frequency - std::pow(wave.frequency, 3);
  };
  const double tanh = std::tanh(k * flume.depth);
  const double potential =
      (speeds * frequency / 2 + (forcing(one) + forcing(other)) / 4) / (frequency * frequency - g * k * tanh);
  const double elevation =
      (frequency * potential +
       (one.frequency * one.frequency + other.frequency * other.frequency - speeds) / 4) /
      g;
  // A short wave needs the flux below the still level, at the paddle's displaced face (Madsen 1971). For a
  // long one, the paddle sweeps the volume that the bound wave carries.
  const double swept =
      one.frequency * other.frequency > 0
          ? (potential * tanh - (other.frequency / one.transfer + one.frequency / other.transfer) / 4) /
                frequency
          : elevation / k - (1 / one.transfer + 1 / other.transfer) / 4;
  return {elevation, swept / flume.depth};
}

/// 0 below `low`, and 1 above twice that.
double fade_in(double value, double low) { return std::clamp(value / low - 1, 0.0, 1.0); }

}  // namespace

BoundWaves BoundWaves::piston_travel(const Flume& flume, std::span<const Harmonic> sea, double peak_frequency,
                                     double share) {
  return {flume, sea, peak_frequency, share, {}};
}

BoundWaves BoundWaves::elevation(const Flume& flume, std::span<const Harmonic> sea, double peak_frequency,
                                 double share, double distance) {
  return {flume, sea, peak_frequency, share, distance};
}

BoundWaves::BoundWaves(const Flume& flume, std::span<const Harmonic> sea, double peak_frequency, double share,
                       std::optional<double> distance)
    : is_travel_(!distance),
      interval_(2 * std::numbers::pi / peak_frequency / 24),
      sea_(sea.begin(), sea.end()) {
  // The theory fails for waves much longer than the peak's.
  std::erase_if(sea_, [&](const Harmonic& harmonic) { return harmonic.frequency < 0.5 * peak_frequency; });
  std::ranges::stable_sort(sea_, std::greater(), &Harmonic::amplitude);
  sea_.resize(std::min(sea_.size(), most_paired));
  std::vector<Primary> primaries;
  for (Harmonic& harmonic : sea_) {
    primaries.push_back(
        {harmonic.frequency, flume.wave_number(harmonic.frequency), flume.transfer(harmonic.frequency)});
    harmonic.phase -= primaries.back().wave_number * distance.value_or(0);
  }
  const auto factor = [&](const Primary& one, const Primary& other) {
    const double frequency = std::abs(one.frequency + other.frequency);
    // The stroke of the longest waves grows without bound, and the shortest die within a few spacings.
    const double taper =
        fade_in(frequency, 0.015 * peak_frequency) * fade_in(6 * peak_frequency / frequency, 1);
    if (!(taper > 0)) return 0.0;
    const Bound bound = bound_to(flume, one, other);
    // This undoes the spline's smoothing.
    const double half_turn = frequency * interval_ / 2;
    return share * taper * std::pow(half_turn / std::sin(half_turn), 4) *
           (is_travel_ ? bound.travel : bound.elevation);
  };
  const Eigen::Index count = std::ssize(sea_);
  first_.resize(count, count);
  second_.resize(is_travel_ ? 0 : count, count);
  for (Eigen::Index n = 0; n < count; ++n) {
    for (Eigen::Index m = 0; m < count; ++m) {
      const Primary& one = primaries[static_cast<std::size_t>(n)];
      const Primary& other = primaries[static_cast<std::size_t>(m)];
      const double sum = factor(one, other);
      const double difference = factor(one, {-other.frequency, -other.wave_number, -other.transfer});
      first_(n, m) = static_cast<float>((is_travel_ ? 2 : 1) * (sum + difference));
      if (!is_travel_) second_(n, m) = static_cast<float>(difference - sum);
    }
  }
}

double BoundWaves::coefficient(std::int64_t node) const {
  if (const auto known = coefficients_.find(node); known != coefficients_.end()) return known->second;
  Eigen::VectorXf cosines(std::ssize(sea_));
  Eigen::VectorXf sines(std::ssize(sea_));
  for (Eigen::Index n = 0; n < cosines.size(); ++n) {
    const auto& [amplitude, frequency, phase] = sea_[static_cast<std::size_t>(n)];
    const double angle = frequency * interval_ * static_cast<double>(node) + phase;
    cosines[n] = static_cast<float>(amplitude * std::cos(angle));
    sines[n] = static_cast<float>(amplitude * std::sin(angle));
  }
  if (coefficients_.size() > 16) coefficients_.clear();
  return coefficients_[node] = is_travel_ ? sines.dot(first_ * cosines)
                                          : cosines.dot(first_ * cosines) + sines.dot(second_ * sines);
}

Travel BoundWaves::at(double time) const {
  const auto node = static_cast<std::int64_t>(std::floor(time / interval_));
  const double s = time / interval_ - static_cast<double>(node);
  const std::array c{coefficient(node - 1), coefficient(node), coefficient(node + 1), coefficient(node + 2)};
  const double slope = (c[2] - c[0]) / 2;
  const double square = (c[0] + c[2]) / 2 - c[1];
  const double cube = (c[3] - c[0]) / 6 + (c[1] - c[2]) / 2;
  return {(c[0] + 4 * c[1] + c[2]) / 6 + s * (slope + s * (square + s * cube)),
          (slope + s * (2 * square + 3 * s * cube)) / interval_,
          (2 * square + 6 * s * cube) / (interval_ * interval_)};
}

}  // namespace sphagnum
