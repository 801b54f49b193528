#pragma once
// The waves that a scene orders, as they are at the paddle.
#include <sphagnum/context.hpp>

#include "wave_theory.hpp"

namespace sphagnum {

struct Sea {
  /// Each is the elevation amplitude cos(frequency t + phase), where t counts from the wave maker's start. A
  /// solitary wave has none.
  std::vector<Harmonic> harmonics;
  /// In radians a second.
  double peak_frequency = 0;
  /// The key `height`, or else Hm0.
  double height = 0;
  /// From trough to crest, of the highest wave that is likely.
  double greatest_height = 0;
};

/// Refuses keys that the `spectrum` lacks, or has no use for.
void check_sea_keys(const Options& options);

/// `distance` is from the paddle's face to the key `at`, or zero.
Sea read_sea(const Context& context, const Options& options, const Flume& flume, double distance);

/// Rayleigh's solitary wave, which leaves less of a tail than Boussinesq's (Guizien and Barthelemy 2002). Its
/// elevation is height / cosh(wave_number (speed t - x))^2.
struct SolitaryWave {
  SolitaryWave(const Flume& flume, double of_height);

  double height;
  double wave_number;
  double speed;
};

}  // namespace sphagnum
