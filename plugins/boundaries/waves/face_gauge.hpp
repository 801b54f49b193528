#pragma once
#include <complex>

#include "paddle_site.hpp"
#include "wave_theory.hpp"

namespace sphagnum {

/// Measures the elevation just before a paddle, across its width. It weighs the volume of the water in a
/// window that moves with the face. The weight fades out on both sides, so single particles leave no steps.
class FaceGauge {
 public:
  FaceGauge(const Context& context, const PaddleSite& site, const Flume& flume, double level);

  /// The depth in the window, in units of its own, when the paddle has that travel. Collective.
  double volume(double travel) const;

  /// From the face to the window's middle.
  double distance() const;
  /// What it reads of the wave exp(-i k x), and of the paddle's own standing elevation for a unit of travel.
  std::complex<double> response(double frequency) const;
  double standing_response(double frequency) const;
  /// Both together: its reading for a unit of travel, where no wave comes back.
  std::complex<double> own_response(double frequency) const {
    return std::complex(0.0, flume_.transfer(frequency)) * response(frequency) + standing_response(frequency);
  }

 private:
  const Context& context_;
  Flume flume_;
  /// The middle of the face at the still level, from the scene's origin.
  Vector middle_;
  std::array<Vector, 3> axes_;
  double half_width_;
};

}  // namespace sphagnum
