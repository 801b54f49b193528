#pragma once
// Linear waves, and the paddle that makes them. Units are SI.
#include <span>
#include <vector>

namespace sphagnum {

/// The still water before a paddle.
struct Flume {
  double gravity = 0;
  double depth = 0;
  /// How far below the surface the paddle ends. A flap has its hinge there.
  double draught = 0;
  bool is_flap = false;

  /// The root of frequency^2 = g k tanh(k depth). Frequencies are in radians a second.
  double wave_number(double frequency) const;
  /// The seconds in which their energy travels a metre.
  double slowness(double frequency) const {
    return (wave_number(1.005 * frequency) - wave_number(0.995 * frequency)) / (0.01 * frequency);
  }
  /// The waves' height over the paddle's stroke at the still level (Biesel and Suquet 1951).
  double transfer(double frequency) const;
  /// At `distance` from the paddle, the elevation that its travel leaves standing before it, over that
  /// travel: the sum of the evanescent modes.
  double standing_share(double frequency, double distance) const;
  /// height wavelength^2 / depth^3, over the 8 pi^2 / 3 at which a second crest appears in a Stokes wave.
  double nonlinearity(double frequency, double height) const;
};

/// amplitude sin(frequency t + phase)
struct Harmonic {
  double amplitude = 0;
  double frequency = 0;
  double phase = 0;
};

/// What a full-depth piston adds to its travel, so that no free second harmonic beats with the waves' own
/// (Madsen 1971).
Harmonic second_order_travel(const Flume& flume, double frequency, double height);

/// The JONSWAP spectrum's shape, at a multiple of the peak's frequency.
double jonswap_density(double ratio, double peak_enhancement);

/// A sea with the JONSWAP spectrum (Hasselmann et al. 1973), whose variance is (significant height / 4)^2.
/// Each harmonic takes two of the `draws`, which are from 0 to 1.
std::vector<Harmonic> jonswap_sea(double significant_height, double peak_frequency, double peak_enhancement,
                                  std::span<const double> draws);

}  // namespace sphagnum
