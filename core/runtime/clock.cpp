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
  if (time == stop) stops_.insert(stop);
  model_.time = time;
  ++model_.steps;
  return step;
}

double StepClock::recorded_stop() const {
  const auto stop = stops_.upper_bound(model_.time);
  return stop != stops_.end() ? *stop : model_.world.end_time;
}

}  // namespace sphagnum
