#pragma once
// The height that waves lose on their way under `flow`, and how a paddle makes up for it.
#include "sea.hpp"

namespace sphagnum {

/// Of the amplitude, for each metre.
double fading_rate(const Flume& flume, double spacing, double frequency);

/// Raises each harmonic by what it will lose up to the key `at`, which is `distance` from the paddle.
void make_up_for_fading(const Context& context, const Options& options, const Flume& flume, double distance,
                        Sea& sea);

}  // namespace sphagnum
