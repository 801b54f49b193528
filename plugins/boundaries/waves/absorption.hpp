#pragma once
#include <sphagnum/state.hpp>

#include "face_gauge.hpp"
#include "harmonic_sum.hpp"

namespace sphagnum {

/// The travel that a paddle adds to its own, so that waves which come back do not leave it again. It answers
/// the difference between the elevation that it expects before its face and the one that it measures.
///
/// The answer is a sum of damped oscillators that this difference drives. With gains above zero, each can
/// only take energy out of the water, so the flume is stable at any length. The gains are fitted to the ideal
/// filter of Schaffer and Jakobsen (2003), over the periods of the sea.
class Absorption {
 public:
  /// A sea that `is_regular` needs the peak's frequency alone to be exact.
  Absorption(const Flume& flume, const FaceGauge& gauge, double peak_frequency, bool is_regular);

  /// The share of a wave's height at the peak's frequency that it still reflects, in theory.
  double reflection() const { return reflection_; }

  Travel at(double time) const;
  bool is_due(double time) const { return !time_ || time >= *time_ + interval_; }
  /// `volume` is the gauge's, and `expected` is the elevation there if nothing came back.
  void measure(double time, double volume, double expected);

  void keep(const State& state);

 private:
  /// x'' - (first + second) x' + first second x = gain difference, where those are its two roots.
  struct Oscillator {
    std::complex<double> first;
    std::complex<double> second;
    double gain = 0;

    std::complex<double> response(double frequency) const {
      return 1.0 / ((std::complex(0.0, frequency) - first) * (std::complex(0.0, frequency) - second));
    }
  };

  void fit_gains(const FaceGauge& gauge, double peak_frequency, bool is_regular);
  Travel oscillator_at(std::size_t index, double time) const;

  double depth_;
  /// Between measurements, during which the difference is held.
  double interval_;
  double reflection_ = 0;
  std::vector<Oscillator> oscillators_;
  /// At the last measurement: its time, the difference, and each oscillator's distance and speed.
  std::optional<double> time_;
  double difference_ = 0;
  std::vector<double> states_;
  /// The gauge's volume for still water. It follows a changing level slowly, so that the paddle does not
  /// wander.
  double still_volume_ = 0;
};

}  // namespace sphagnum
