#include "stroke.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "bound_waves.hpp"

namespace sphagnum {
namespace {

class HarmonicStroke : public Stroke {
 public:
  HarmonicStroke(const Flume& flume, const Sea& sea, double ramp, bool is_second_order,
                 const FaceGauge* gauge)
      : ramp_(ramp),
        period_(2 * std::numbers::pi / sea.peak_frequency),
        is_regular_(sea.harmonics.size() == 1) {
    std::vector<Harmonic> travels = sea.harmonics;
    for (Harmonic& harmonic : travels) harmonic.amplitude /= flume.transfer(harmonic.frequency);
    // Beyond its range the theory grows without bound, so it is held at the share that it has there.
    const double share = 1 / std::max(1.0, flume.nonlinearity(sea.peak_frequency, sea.height));
    if (gauge != nullptr) {
      expect_at(*gauge, flume, travels);
      bound_elevation_ =
          BoundWaves::elevation(flume, sea.harmonics, sea.peak_frequency, share, gauge->distance());
    }
    if (is_second_order && is_regular_)
      travels.push_back(second_order_travel(flume, sea.peak_frequency, sea.height));
    if (is_second_order && !is_regular_)
      bound_travel_ = BoundWaves::piston_travel(flume, sea.harmonics, sea.peak_frequency, share);
    travel_ = HarmonicSum(std::move(travels));
  }

  Travel at(double time) const override {
    return ramped(bound_travel_ ? travel_.at(time) + bound_travel_->at(time) : travel_.at(time), ramp_, time);
  }

  double expected_elevation(double time, double travel) const override {
    const double share = ramped({1}, ramp_, time).distance;
    // Of a growing stroke, the elevation follows the speed.
    const double growth = ramped({1}, ramp_, time).speed * lag_.at(time).distance;
    return share * (elevation_.at(time).distance + travel * slope_.at(time).distance +
                    share * bound_elevation_->at(time).distance) +
           growth;
  }

  /// Of a sea, as far as its first thousand periods.
  std::pair<double, double> range(double duration) const override {
    const double periods = is_regular_ ? 1 : std::clamp(duration / period_, 1.0, 1000.0);
    const int samples_in_period = is_regular_ ? 360 : 20;
    std::pair<double, double> extremes;
    double bound = 0;
    for (int sample = 0; sample < periods * samples_in_period; ++sample) {
      const double time = sample * period_ / samples_in_period;
      // Most of it is the long waves', which change slowly.
      if (bound_travel_ && sample % samples_in_period == 0) bound = bound_travel_->at(time).distance;
      const double distance = travel_.at(time).distance + bound;
      extremes = {std::min(extremes.first, distance), std::max(extremes.second, distance)};
    }
    return extremes;
  }

 private:
  void expect_at(const FaceGauge& gauge, const Flume& flume, std::span<const Harmonic> travels) {
    std::array<std::vector<Harmonic>, 3> sums;
    for (const auto& [amplitude, frequency, phase] : travels) {
      const std::complex<double> outgoing = flume.transfer(frequency) * gauge.response(frequency);
      const std::array responses{gauge.own_response(frequency), flume.wave_number(frequency) * outgoing,
                                 outgoing / frequency};
      for (std::size_t k = 0; k < sums.size(); ++k)
        sums.at(k).push_back(
            {amplitude * std::abs(responses.at(k)), frequency, phase + std::arg(responses.at(k))});
    }
    elevation_ = HarmonicSum(std::move(sums[0]));
    slope_ = HarmonicSum(std::move(sums[1]));
    lag_ = HarmonicSum(std::move(sums[2]));
  }

  double ramp_;
  double period_;
  bool is_regular_;
  HarmonicSum travel_;
  std::optional<BoundWaves> bound_travel_;
  /// At the gauge: the elevation, its slope, and its integral over time.
  HarmonicSum elevation_;
  HarmonicSum slope_;
  HarmonicSum lag_;
  std::optional<BoundWaves> bound_elevation_;
};

/// The face moves with the water's mean velocity under the wave (Goring 1978).
class SolitaryStroke : public Stroke {
 public:
  SolitaryStroke(const Flume& flume, double height, double gauge_distance)
      : wave_(flume, height),
        half_stroke_(height / (wave_.wave_number * flume.depth)),
        gauge_distance_(gauge_distance) {}

  Travel at(double time) const override {
    const double k = wave_.wave_number;
    const double tanh = std::tanh(phase_at(time));
    // The elevation at the face, over the depth.
    const double rise = k * half_stroke_ * (1 - tanh * tanh);
    return {half_stroke_ * (tanh - std::tanh(first_phase)), wave_.speed * rise / (1 + rise),
            -2 * k * wave_.speed * wave_.speed * tanh * rise / std::pow(1 + rise, 3)};
  }

  double expected_elevation(double time, double travel) const override {
    return wave_.height /
           std::pow(
               std::cosh(first_phase + wave_.wave_number * (wave_.speed * time - travel - gauge_distance_)),
               2);
  }

  std::pair<double, double> range(double /*duration*/) const override { return {0, 2 * half_stroke_}; }

 private:
  /// It starts where the wave has a five hundredth of its height.
  static constexpr double first_phase = -3.8;

  /// The root of phase = first_phase + k (speed time - travel).
  double phase_at(double time) const {
    const double share = wave_.wave_number * half_stroke_;
    const double target =
        first_phase + share * std::tanh(first_phase) + wave_.wave_number * wave_.speed * std::max(time, 0.0);
    double phase = first_phase;
    for (int step = 0; step < 12; ++step) {
      const double tanh = std::tanh(phase);
      phase -= (phase + share * tanh - target) / (1 + share * (1 - tanh * tanh));
    }
    return phase;
  }

  SolitaryWave wave_;
  double half_stroke_;
  double gauge_distance_;
};

}  // namespace

std::unique_ptr<Stroke> harmonic_stroke(const Flume& flume, const Sea& sea, double ramp, bool is_second_order,
                                        const FaceGauge* gauge) {
  return std::make_unique<HarmonicStroke>(flume, sea, ramp, is_second_order, gauge);
}

std::unique_ptr<Stroke> solitary_stroke(const Flume& flume, double height, const FaceGauge* gauge) {
  return std::make_unique<SolitaryStroke>(flume, height, gauge != nullptr ? gauge->distance() : 0);
}

}  // namespace sphagnum
