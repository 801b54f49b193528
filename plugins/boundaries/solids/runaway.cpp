#include "runaway.hpp"

#include <fmt/format.h>

#include <sphagnum/support/vectors.hpp>

namespace sphagnum {

void RunawayWatch::look(const Context& context, const Group& body, double speed) {
  const Look& first = firsts_.try_emplace(&body, context.time, speed).first->second;
  const double gain = speed - first.speed - length(context.world.gravity) * (context.time - first.time);
  if (gain <= greatest_gain_) return;
  greatest_gain_ = runaway_speed(context).value_or(std::numeric_limits<double>::infinity());
  if (gain <= greatest_gain_) return;
  throw Error(fmt::format(
      "the run has blown up: the body '{}' has reached {:.4g} m/s, over ten times the sound speed",
      body.name(), speed));
}

std::optional<double> runaway_speed(const Context& context) {
  const auto sound_speed = context.definitions.find("sound_speed");
  if (sound_speed == context.definitions.end()) return {};
  return 10 * Formula({sound_speed->second}, context.world.constants).evaluate()[0];
}

}  // namespace sphagnum
