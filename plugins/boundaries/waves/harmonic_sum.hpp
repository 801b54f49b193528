#pragma once
#include <array>
#include <optional>

#include "wave_theory.hpp"

namespace sphagnum {

/// A value, and its first two derivatives by time.
struct Travel {
  double distance = 0;
  double speed = 0;
  double acceleration = 0;

  Travel operator+(const Travel& other) const {
    return {distance + other.distance, speed + other.speed, acceleration + other.acceleration};
  }
};

/// The same, growing from rest during the first `ramp` seconds.
Travel ramped(const Travel& full, double ramp, double time);

/// A sum of harmonics. A sea has hundreds, whose sines would take as long as a small scene's step. So they
/// are summed only at the nodes of a fixed grid in time, and Taylor's series goes on from the nearest, to the
/// last digit of a double.
class HarmonicSum {
 public:
  explicit HarmonicSum(std::vector<Harmonic> harmonics = {});

  Travel at(double time) const;

 private:
  /// The fastest harmonic turns by at most 1/2 from a node, and 0.5^16 / 16! is below 1e-18.
  static constexpr std::size_t terms = 16;

  void expand_about(double node) const;

  std::vector<Harmonic> harmonics_;
  /// The nodes in a second: the highest angular frequency.
  double node_rate_ = 0;
  /// The last node that was needed, and the sum's derivatives there, by time in units of the nodes' interval.
  mutable std::optional<double> node_;
  mutable std::array<double, terms + 2> derivatives_{};
};

}  // namespace sphagnum
