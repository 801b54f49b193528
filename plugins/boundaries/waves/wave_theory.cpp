#include "wave_theory.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sphagnum {

using std::numbers::pi;

double Flume::wave_number(double frequency) const {
  const double deep = frequency * frequency * depth / gravity;
  // Eckart's estimate is within 5 %, and each of Newton's steps doubles its digits.
  double kd = deep / std::sqrt(std::tanh(deep));
  for (int step = 0; step < 5; ++step) {
    const double tanh = std::tanh(kd);
    kd -= (kd * tanh - deep) / (tanh + kd * (1 - tanh * tanh));
  }
  return kd / depth;
}

double Flume::transfer(double frequency) const {
  const double k = wave_number(frequency);
  const double kd = k * depth;
  // The hyperbolic functions at the paddle's foot, over cosh(kd), in a form that deep water cannot overflow.
  const double rising = std::exp(-k * draught) / (1 + std::exp(-2 * kd));
  const double falling = rising * std::exp(-2 * k * (depth - draught));
  const double tanh = std::tanh(kd);
  // The paddle's shape, projected on the wave's cosh profile.
  const double projection = tanh - (is_flap ? (1 - rising - falling) / (k * draught) : rising - falling);
  return 2 * tanh * projection / (tanh + kd * (1 - tanh * tanh));
}

double Flume::standing_share(double frequency, double distance) const {
  const double deep = frequency * frequency * depth / gravity;
  double sum = 0;
  for (int mode = 1; mode <= 40; ++mode) {
    // The root of deep = -kd tan(kd) just below this multiple of pi.
    double kd = mode * pi;
    for (int step = 0; step < 12; ++step) kd = mode * pi - std::atan(deep / kd);
    const double foot = kd * (1 - draught / depth);
    // The paddle's shape, projected on the mode's cosine profile.
    const double projection =
        std::sin(kd) + (is_flap ? (std::cos(kd) - std::cos(foot)) / (kd - foot) : -std::sin(foot));
    sum += 4 * std::sin(kd) * projection / (2 * kd + std::sin(2 * kd)) * std::exp(-kd * distance / depth);
  }
  return sum;
}

double Flume::nonlinearity(double frequency, double height) const {
  return 1.5 * height / depth / std::pow(wave_number(frequency) * depth, 2);
}

Harmonic second_order_travel(const Flume& flume, double frequency, double height) {
  const double kd = flume.wave_number(frequency) * flume.depth;
  const double shape = 3 / (std::tanh(kd) * std::pow(std::sinh(kd), 2)) - 2 / flume.transfer(frequency);
  // Beyond its range the theory grows without bound, so it is held at the share that it has there.
  const double held = std::max(1.0, flume.nonlinearity(frequency, height));
  return {height * height / (32 * flume.depth) * shape / held, 2 * frequency, 0};
}

double jonswap_density(double ratio, double peak_enhancement) {
  const double width = ratio <= 1 ? 0.07 : 0.09;
  return std::pow(ratio, -5) * std::exp(-1.25 * std::pow(ratio, -4)) *
         std::pow(peak_enhancement, std::exp(-std::pow((ratio - 1) / width, 2) / 2));
}

std::vector<Harmonic> jonswap_sea(double significant_height, double peak_frequency, double peak_enhancement,
                                  std::span<const double> draws) {
  // As multiples of the peak's frequency. They hold 98 % of the variance or more.
  constexpr double lowest = 0.5;
  constexpr double highest = 3;
  std::vector<Harmonic> sea(draws.size() / 2);
  double variance = 0;
  for (std::size_t k = 0; k < sea.size(); ++k) {
    // Each lies anywhere in its own band: evenly spaced frequencies would repeat.
    const double ratio =
        std::lerp(lowest, highest, (static_cast<double>(k) + draws[2 * k]) / static_cast<double>(sea.size()));
    const double density = jonswap_density(ratio, peak_enhancement);
    sea[k] = {std::sqrt(density), ratio * peak_frequency, 2 * pi * draws[2 * k + 1]};
    variance += density / 2;
  }
  for (Harmonic& harmonic : sea) harmonic.amplitude *= significant_height / 4 / std::sqrt(variance);
  return sea;
}

}  // namespace sphagnum
