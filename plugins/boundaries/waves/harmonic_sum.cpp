#include "harmonic_sum.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sphagnum {

HarmonicSum::HarmonicSum(std::vector<Harmonic> harmonics) : harmonics_(std::move(harmonics)) {
  for (const Harmonic& harmonic : harmonics_) node_rate_ = std::max(node_rate_, std::abs(harmonic.frequency));
}

void HarmonicSum::expand_about(double node) const {
  node_ = node;
  derivatives_ = {};
  for (const auto& [amplitude, frequency, phase] : harmonics_) {
    const double rate = frequency / node_rate_;
    double sine = amplitude * std::sin(rate * node + phase);
    double cosine = amplitude * std::cos(rate * node + phase);
    for (double& derivative : derivatives_) {
      derivative += sine;
      cosine = -rate * std::exchange(sine, rate * cosine);
    }
  }
}

Travel HarmonicSum::at(double time) const {
  const double node = std::round(time * node_rate_);
  if (node_ != node) expand_about(node);
  const auto series = [&](std::size_t order) {
    double value = 0;
    for (std::size_t k = terms; k > 0; --k)
      value = derivatives_.at(order + k - 1) + value * ((time * node_rate_ - node) / static_cast<double>(k));
    return value;
  };
  return {series(0), series(1) * node_rate_, series(2) * node_rate_ * node_rate_};
}

Travel ramped(const Travel& full, double ramp, double time) {
  if (time >= ramp) return full;
  // This quintic has two derivatives of zero at each end. A jump in acceleration would ring as sound.
  const double s = std::max(time / ramp, 0.0);
  const double share = s * s * s * (10 - 15 * s + 6 * s * s);
  const double rate = 30 * std::pow(s * (1 - s), 2) / ramp;
  const double second_rate = 60 * s * (1 - s) * (1 - 2 * s) / (ramp * ramp);
  return {share * full.distance, share * full.speed + rate * full.distance,
          share * full.acceleration + 2 * rate * full.speed + second_rate * full.distance};
}

}  // namespace sphagnum
