// Calls of a scene's series.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "value.hpp"

namespace sphagnum::formula {
namespace {

/// The argument is tried at so many times of the run. Usually it is `t`, or `t` shifted and scaled.
constexpr std::size_t tried_times = 1025;

void refuse_times_outside(const Expression& call, const TimeSeries& series, std::span<const double> times) {
  const auto [earliest, latest] = std::ranges::minmax(times);
  // For times that were added up, or converted from milliseconds.
  const double slack = 1e-9 * (series.last_time - series.first_time);
  if (earliest < series.first_time - slack) {
    throw InputError(
        call.where,
        fmt::format("the series '{0}' begins at {1:.9g} s in '{2}', but is needed from {3:.9g} s; add "
                    "a row for that time, or hold its first value, as in {0}(max(t, {1:.9g}))",
                    call.word, series.first_time, series.file, earliest));
  }
  if (latest <= series.last_time + slack) return;
  throw InputError(
      call.where,
      fmt::format("the series '{0}' ends at {1:.9g} s in '{2}', but is needed until {3:.9g} s; lower "
                  "'end_time', add rows, or hold its last value, as in {0}(min(t, {1:.9g}))",
                  call.word, series.last_time, series.file, latest));
}

}  // namespace

std::optional<Number> Scope::present_time() const {
  const auto time = values.find("t");
  return time == values.end() ? std::nullopt : std::optional(time->second.parts[0]);
}

Number Scope::call_series(const Expression& call, const std::shared_ptr<const TimeSeries>& series) {
  if (call.operands.size() != 1) {
    throw InputError(call.where, fmt::format("the series {}() takes 1 argument, the time, not {}", call.word,
                                             call.operands.size()));
  }
  const Number argument = lower_number(call.operands[0]);
  std::vector<NodeId> inputs = graph.needed({&argument.id, 1});
  std::erase_if(inputs, [&](NodeId id) { return graph[id].operation != Operation::input; });
  const std::optional<Number> time = present_time();
  if (std::ranges::any_of(inputs, [&](NodeId id) { return !time || id != time->id; })) {
    throw InputError(
        call.operands[0].where,
        fmt::format("the series {}() takes a formula of 't' alone, the same for all particles", call.word));
  }
  std::vector<double> times(inputs.empty() ? 0 : tried_times);
  for (std::size_t k = 0; k < times.size(); ++k)
    times[k] = std::lerp(series->start_time, series->end_time, static_cast<double>(k) / (tried_times - 1));
  refuse_times_outside(call, *series, graph.evaluate_rows({&argument.id, 1}, inputs, times));
  const TimeSeries::Curve& curve = scene_constants->smooths_series ? series->smooth : series->straight;
  return argument.with(graph.call(series, curve, argument.id));
}

}  // namespace sphagnum::formula
