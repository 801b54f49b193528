#include "wave_review.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <sphagnum/internal/true_shape.hpp>

#include "fading.hpp"

namespace sphagnum {
namespace {

void warn_at(const Context& context, const Location& where, const std::string& text) {
  context.log(LogLevel::warning, where.text() + ": " + text);
}

}  // namespace

void review_waves(const Context& context, const Options& options, const Flume& flume, const Sea& sea) {
  const Location& where = options.where(options.has("height") ? "height" : "file");
  const double spacing = *context.world.spacing;
  const double k = flume.wave_number(sea.peak_frequency);
  const bool is_solitary = sea.harmonics.empty();
  // Miche's limit on the steepness, and McCowan's in shallow water.
  const double breaking =
      std::min(0.142 * 2 * std::numbers::pi / k * std::tanh(k * flume.depth), 0.78 * flume.depth);
  const double nonlinearity = flume.nonlinearity(sea.peak_frequency, sea.height);
  if (sea.greatest_height > breaking) {
    warn_at(context, where,
            fmt::format(
                "waves of {:.3g} m will break, as all above {:.3g} m do at this {}depth; lower 'height'{}",
                sea.greatest_height, breaking, is_solitary ? "" : "period and ",
                is_solitary ? "" : ", or lengthen 'period'"));
  } else if (sea.harmonics.size() == 1 && nonlinearity > 1) {
    warn_at(context, where,
            fmt::format("waves above {:.3g} m are cnoidal at this period and depth, and will change "
                        "shape as they travel; lower 'height', or shorten 'period'",
                        sea.height / nonlinearity));
  }
  if (!is_solitary && !options.has("at") && fills_true_shapes(context)) {
    const double loss =
        1 - std::exp(-fading_rate(flume, spacing, sea.peak_frequency) * 2 * std::numbers::pi / k);
    context.log(LogLevel::info,
                fmt::format("{}: at this spacing the waves lose about {:.2g} % of their height in a "
                            "wavelength; 'at' names a place where they are to have all of it",
                            where.text(), 100 * loss));
  }
  if (sea.height < 3.99 * spacing) {
    warn_at(context, where,
            fmt::format("the waves are only {:.2g} spacings high, and will fade as they travel; make "
                        "the spacing {:.3g} m or less",
                        sea.height / spacing, sea.height / 4));
  }
}

void review_paddle(const Context& context, const Options& options, const Flume& flume, const Sea& sea,
                   const PaddleSite& site, double level, std::pair<double, double> range) {
  const auto [back, forth] = range;
  const std::string& paddle = options.text("paddle").value;
  // A solitary wave lies wholly above the level.
  const double crest = sea.harmonics.empty() ? 1.1 * sea.height : 0.75 * sea.greatest_height;
  const auto [low, high] = site.bounds;
  const double face = high[0];
  const double middle = (low[1] + high[1]) / 2;
  const double half = *context.world.spacing / 2;
  const double lean = flume.is_flap ? std::cos(std::max(forth, -back) / flume.draught) : 1;
  const double top = (high[2] - level + flume.draught) * lean - flume.draught;
  if (top < crest) {
    warn_at(
        context, options.where("paddle"),
        fmt::format("the waves will spill over '{}'; make it {:.2g} m taller", paddle, crest / 0.75 - top));
  }
  if (site.is_walled({face + back + half, middle, level - half})) {
    warn_at(context, options.where("paddle"),
            fmt::format("'{}' draws back {:.3g} m, into another wall; start the tank farther behind it",
                        paddle, -back));
  }
  // Where walls must be: under the face, and beside it if they are at rest.
  const double foot_back = flume.is_flap ? 0 : back;
  bool has_gap = !site.is_walled({face + foot_back - half, middle, level - flume.draught - half});
  for (const double side : {low[1] - half, high[1] + half}) {
    has_gap |= context.world.dimensions == 3 && site.is_walled({face + half, side, level - half}) &&
               !site.is_walled({face + back - half, side, level - half});
  }
  if (has_gap) {
    warn_at(context, options.where("paddle"),
            fmt::format("water will escape past '{}', which draws back {:.3g} m; continue the walls "
                        "under and beside it that far",
                        paddle, -back));
  }
}

}  // namespace sphagnum
