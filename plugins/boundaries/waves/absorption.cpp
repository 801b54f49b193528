#include "absorption.hpp"

#include <algorithm>
#include <numbers>

namespace sphagnum {
namespace {

constexpr double measurements_in_period = 100;
/// The still level is the mean over about so many periods.
constexpr double periods_of_still_level = 30;

}  // namespace

Absorption::Absorption(const Flume& flume, const FaceGauge& gauge, double peak_frequency, bool is_regular)
    : depth_(flume.depth), interval_(2 * std::numbers::pi / peak_frequency / measurements_in_period) {
  // These make the speed follow the difference, as long waves need, with more or less of a lag. The slow root
  // draws the paddle back to its middle.
  for (const double corner : {0.7, 2.0, 5.0, 14.0})
    oscillators_.push_back({-0.08 * peak_frequency, -corner * peak_frequency});
  // These raise the answer in a band, for deeper water.
  for (const double middle : {0.5, 0.7, 1.0, 1.4, 2.0}) {
    const std::complex root = std::polar(middle * peak_frequency, 2 * std::numbers::pi / 3);
    oscillators_.push_back({root, std::conj(root)});
  }
  fit_gains(gauge, peak_frequency, is_regular);
  std::erase_if(oscillators_, [](const Oscillator& oscillator) { return oscillator.gain == 0; });
  states_.resize(2 * oscillators_.size());
}

void Absorption::fit_gains(const FaceGauge& gauge, double peak_frequency, bool is_regular) {
  using Complex = std::complex<double>;
  // The difference is held, and so is half an interval late on average.
  const auto answer = [&](const Oscillator& oscillator, double frequency) {
    return oscillator.response(frequency) * std::polar(1.0, -frequency * interval_ / 2);
  };
  // Nothing is reflected where the answers, times this, add up to 1.
  const auto ideal_inverse = [&](double frequency) { return -std::conj(gauge.own_response(frequency)); };
  struct Sample {
    double weight;
    std::vector<Complex> shares;
    Complex lack = 1;
  };
  std::vector<Sample> samples;
  for (int tenths = 2; tenths <= 25; ++tenths) {
    const double ratio = tenths / 10.0;
    Sample& sample =
        samples.emplace_back(0.002 + (is_regular ? (tenths == 10 ? 10 : 0) : jonswap_density(ratio, 3.3)));
    const Complex inverse = ideal_inverse(ratio * peak_frequency);
    for (const Oscillator& oscillator : oscillators_)
      sample.shares.push_back(answer(oscillator, ratio * peak_frequency) * inverse);
  }
  // Least squares with no gain below zero, by descent along one gain at a time.
  for (int round = 0; round < 20'000; ++round) {
    for (std::size_t k = 0; k < oscillators_.size(); ++k) {
      double slope = 0;
      double curvature = 0;
      for (const auto& [weight, shares, lack] : samples) {
        slope += weight * (shares[k].real() * lack.real() + shares[k].imag() * lack.imag());
        curvature += weight * std::norm(shares[k]);
      }
      const double change = std::max(slope / curvature, -oscillators_[k].gain);
      oscillators_[k].gain += change;
      for (Sample& sample : samples) sample.lack -= change * sample.shares[k];
    }
  }
  Complex sum = 0;
  for (const Oscillator& oscillator : oscillators_)
    sum += oscillator.gain * answer(oscillator, peak_frequency);
  reflection_ = std::abs((1.0 - sum * ideal_inverse(peak_frequency)) /
                         (1.0 + sum * gauge.own_response(peak_frequency)));
}

Travel Absorption::oscillator_at(std::size_t index, double time) const {
  const auto& [first, second, gain] = oscillators_[index];
  const double rest = gain * difference_ / (first * second).real();
  const double offset = states_[2 * index] - rest;
  const double since = time - time_.value_or(time);
  const std::complex share = (states_[2 * index + 1] - second * offset) / (first - second);
  const std::complex one = share * std::exp(first * since);
  const std::complex other = (offset - share) * std::exp(second * since);
  return {rest + (one + other).real(), (first * one + second * other).real(),
          (first * first * one + second * second * other).real()};
}

Travel Absorption::at(double time) const {
  Travel sum;
  for (std::size_t index = 0; index < oscillators_.size(); ++index) sum = sum + oscillator_at(index, time);
  return sum;
}

void Absorption::measure(double time, double volume, double expected) {
  for (std::size_t index = 0; index < oscillators_.size(); ++index) {
    const Travel now = oscillator_at(index, time);
    states_[2 * index] = now.distance;
    states_[2 * index + 1] = now.speed;
  }
  if (!time_) still_volume_ = volume / (1 + expected / depth_);
  difference_ = expected - depth_ * (volume / still_volume_ - 1);
  still_volume_ *= 1 - difference_ / depth_ / (periods_of_still_level * measurements_in_period);
  time_ = time;
}

void Absorption::keep(const State& state) {
  std::vector<double> states = states_;
  state.keep("states", states);
  state.keep("time", time_);
  state.keep("difference", difference_);
  state.keep("still_volume", still_volume_);
  // A changed sea may have other oscillators. The solids then refuse the jump that this makes.
  states.resize(states_.size());
  states_ = std::move(states);
}

}  // namespace sphagnum
