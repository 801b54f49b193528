#include "clock.hpp"

#include <fmt/format.h>

namespace sphagnum {

double StepClock::begin_step(double longest, double stop, double landing) {
  const double end = std::min(stop, model_.world.end_time);
  double target = std::min(end, landing);
  if (target + time_slack(target) >= end) target = end;
  // Rather a step longer by a millionth than a further one of next to nothing.
  const bool lands = target - model_.time <= longest * (1 + 1e-6) + time_slack(target);
  const double time = lands ? target : model_.time + longest;
  if (!(time > model_.time)) throw Error(fmt::format("the time step has collapsed to {:g} s", longest));
  const double step = lands ? time - model_.time : longest;
  longest_step_ = std::max(longest_step_, step);
  warn_if_crawling(longest);
  if (time == stop) stops_.insert(stop);
  model_.time = time;
  ++model_.steps;
  return step;
}

/// A scheme whose step follows the speeds can blow up with all values finite, and then never end.
void StepClock::warn_if_crawling(double step) {
  const double steps_left = (model_.world.end_time - model_.time) / step;
  if (has_warned_ || step > 1e-4 * longest_step_ || steps_left < 1e7) return;
  has_warned_ = true;
  model_.log(
      LogLevel::warning,
      fmt::format("step {}, t = {:.9g} s: the time step has fallen from {:.3g} s to {:.3g} s, with which the "
                  "end is {:.1e} steps away. The run has probably blown up",
                  model_.steps, model_.time, longest_step_, step, steps_left));
}

double StepClock::recorded_stop() const {
  const auto stop = stops_.upper_bound(model_.time);
  return stop != stops_.end() ? *stop : model_.world.end_time;
}

}  // namespace sphagnum
