#pragma once
#include "paddle_site.hpp"
#include "sea.hpp"

namespace sphagnum {

/// Warns of waves that will break, change shape or fade.
void review_waves(const Context& context, const Options& options, const Flume& flume, const Sea& sea);

/// Warns of a paddle that is too low, that meets the wall behind it, or that leaves a gap. `level` is that of
/// the still water, and `range` is how far the face goes back and forth there.
void review_paddle(const Context& context, const Options& options, const Flume& flume, const Sea& sea,
                   const PaddleSite& site, double level, std::pair<double, double> range);

}  // namespace sphagnum
