#include <sphagnum/support/running_mean.hpp>

#include <fmt/format.h>

#include <cmath>

namespace sphagnum {

RunningMean::RunningMean(const Context& context, const Options& options)
    : context_(context),
      from_time_(std::max(options.has("from_time") ? options.real("from_time") : context.world.start_time,
                          context.world.start_time)),
      time_(from_time_) {
  if (from_time_ < context.world.end_time || !options.has("from_time")) return;
  context.log(
      LogLevel::warning,
      fmt::format("{}: the run ends at {:.9g} s, so there will be nothing to average; lower 'from_time'",
                  options.where("from_time").text(), context.world.end_time));
}

void RunningMean::add(std::span<const double> values) {
  if (last_.size() != values.size()) {
    last_.assign(values.begin(), values.end());
    sums_.assign(values.size(), 0);
    durations_.assign(values.size(), 0);
  }
  const double half = (context_.time - time_) / 2;
  for (std::size_t k = 0; k < values.size(); ++k) {
    for (const double value : {last_[k], values[k]}) {
      if (std::isnan(value)) continue;
      sums_[k] += half * value;
      durations_[k] += half;
    }
    last_[k] = values[k];
  }
  time_ = context_.time;
}

std::vector<double> RunningMean::means(std::span<const double> values) const {
  RunningMean now = *this;
  now.add(values);
  for (std::size_t k = 0; k < values.size(); ++k)
    now.sums_[k] = now.durations_[k] > 0 ? now.sums_[k] / now.durations_[k] : values[k];
  return now.sums_;
}

void RunningMean::keep(const State& state) {
  state.keep("time", time_);
  state.keep("last", last_);
  state.keep("sums", sums_);
  state.keep("durations", durations_);
}

}  // namespace sphagnum
