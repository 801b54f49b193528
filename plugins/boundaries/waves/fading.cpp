#include "fading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/true_shape.hpp>

namespace sphagnum {

double fading_rate(const Flume& flume, double spacing, double frequency) {
  // Measured in flumes, for k depth from 1.1 to 3.3 and 55 to 230 spacings in a wavelength. It holds to a
  // fifth, whatever the height and the sound speed.
  const double in_a_second = 0.04 * flume.wave_number(frequency) * spacing * frequency;
  return in_a_second * flume.slowness(frequency);
}

void make_up_for_fading(const Context& context, const Options& options, const Flume& flume, double distance,
                        Sea& sea) {
  if (!fills_true_shapes(context)) return;
  // Short waves that were raised further would break at the paddle.
  constexpr double greatest_gain = 1.5;
  double ordered = 0;
  double made = 0;
  double arriving = 0;
  for (auto& [amplitude, frequency, phase] : sea.harmonics) {
    const double left = std::exp(-fading_rate(flume, *context.world.spacing, frequency) * distance);
    ordered += amplitude * amplitude;
    amplitude /= std::max(left, 1 / greatest_gain);
    made += amplitude * amplitude;
    arriving += std::pow(left * amplitude, 2);
  }
  sea.height *= std::sqrt(made / ordered);
  sea.greatest_height *= std::sqrt(made / ordered);
  if (const double lack = 1 - std::sqrt(arriving / ordered); lack > 0.05) {
    context.log(LogLevel::warning, fmt::format("{}: the waves will be about {:.0f} % too low there, {:.4g} m "
                                               "from the paddle; check that place, or narrow the spacing",
                                               options.where("at").text(), 100 * lack, distance));
  }
}

}  // namespace sphagnum
