#include "executor.hpp"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "compiler/reductions.hpp"

namespace sphagnum {
namespace {

/// A bound is a little more than its factors give, since peaks are rounded to single precision.
constexpr double travel_margin = 1.0001;

void report_misses_in(const Model& model, const std::vector<Plan::Node>& nodes) {
  for (const Plan::Node& node : nodes) {
    const auto* loop = std::get_if<Plan::Repeat>(&node.action);
    if (loop == nullptr) continue;
    report_misses_in(model, loop->body);
    if (const std::vector<double>& tally = loop->tally->numbers; tally[0] > 0) {
      model.log(LogLevel::info, fmt::format("{}: this 'repeat' took {:.3g} rounds on average, and {} at most",
                                            loop->where.text(), tally[1] / tally[0], tally[2]));
    }
    if (const double misses = loop->misses->numbers[0]; misses > 1) {
      model.log(LogLevel::warning,
                fmt::format("{}: this 'repeat' has ended short of its 'until' {} times in {} steps",
                            loop->where.text(), misses, model.steps));
    }
  }
}

std::string describe_nodes(const std::vector<Plan::Node>& nodes) {
  std::string text;
  for (const Plan::Node& node : nodes) {
    if (const auto* run = std::get_if<Plan::Run>(&node.action)) text += run->stretch->description();
    const auto* loop = std::get_if<Plan::Repeat>(&node.action);
    if (loop == nullptr) continue;
    text += "    repeat\n";
    std::istringstream lines(describe_nodes(loop->body));
    for (std::string line; std::getline(lines, line);) text += "  " + line + "\n";
  }
  return text;
}

}  // namespace

Executor::Executor(Model& model, const Program& program, Stretches& stretches)
    : model_(model), plan_(plan_program(model, program, stretches)) {}

void Executor::step(double step) {
  if (step == 0) {
    for (const Plan::Run& run : plan_.zero_step) execute(run, 0);
  } else {
    // A stage has changed what was measured, so the bounds on the first moves no longer hold.
    if (known_edits_ != carried_edits()) {
      for (const auto& entry : plan_.carried_fields) entry.first->position().edit();
    }
    execute(plan_.step, step);
    plan_.last_step->set({&step, 1});
  }
  known_edits_ = carried_edits();
}

void Executor::execute(std::vector<Plan::Node>& nodes, double step) {
  for (Plan::Node& node : nodes) {
    model_.globals.step = step;
    std::visit([&](auto& action) { execute(action, step); }, node.action);
  }
}

void Executor::execute(const Plan::Run& run, double step) {
  model_.globals.step = step;
  model_.globals.time = model_.time - (1 - run.at) * step;
  add_travel(run.travel_before);
  const std::vector<double> results = run.stretch->run(model_.globals.time, step);
  for (const auto& [peak, index] : run.peaks) {
    double value = peak.takes_root ? std::sqrt(results[index]) : results[index];
    if (!model_.levels.empty() && !peak.shared_key.empty())
      value = peak_over_levels(model_, peak.shared_key, value);
    peak.result->set({&value, 1});
  }
  add_travel(run.travel_after);
}

void Executor::execute(Plan::Assignment& assignment, double /*step*/) {
  assignment.variable->set(assignment.value.evaluate());
}

void Executor::execute(Plan::Repeat& loop, double step) {
  const double at_most = loop.at_most.evaluate()[0];
  if (at_most == 0 && !loop.until) return;
  if (!(at_most >= 1 && std::isfinite(at_most)))
    throw Error(fmt::format("{}: 'at_most' must be 1 or more, and finite, but it is {}",
                            loop.at_most.where().text(), at_most));
  double rounds = 0;
  bool is_done = false;
  while (!is_done && rounds + 1 <= at_most) {
    ++rounds;
    if (loop.count != nullptr) loop.count->set({&rounds, 1});
    execute(loop.body, step);
    is_done = loop.until && loop.until->evaluate()[0] != 0;
  }
  if (!loop.until) return;
  const std::vector<double>& tally = loop.tally->numbers;
  loop.tally->set(std::array{tally[0] + 1, tally[1] + rounds, std::max(tally[2], rounds)});
  if (is_done) return;
  const double misses = loop.misses->numbers[0] + 1;
  loop.misses->set({&misses, 1});
  if (misses > 1) return;
  model_.log(
      LogLevel::warning,
      fmt::format(
          "step {}, t = {:.9g} s: the 'repeat' at {} has not met its 'until' in {} rounds. The run goes "
          "on, and any more such steps are only counted",
          model_.steps, model_.time, loop.where.text(), rounds));
}

void Executor::add_travel(const std::vector<Plan::TravelShare>& shares) const {
  for (const auto& [group, factor, greatest_length] : shares) {
    const double distance =
        travel_margin * std::abs(plan_.travel_graph.evaluate(factor)) * greatest_length->numbers[0];
    if (std::isfinite(distance)) {
      group->add_travel(distance);
    } else {
      group->position().edit();
    }
  }
}

std::uint64_t Executor::carried_edits() const {
  std::uint64_t sum = 0;
  for (const auto& entry : plan_.carried_fields) sum += entry.second->edits();
  return sum;
}

double Executor::time_step() {
  const double step = plan_.time_step->evaluate()[0];
  // Before the first evaluation its reductions are zero, which may make the formula meaningless.
  const bool is_measured = std::ranges::all_of(plan_.carried, &Global::is_known);
  return is_measured || step > 0 ? step : std::numeric_limits<double>::infinity();
}

void Executor::keep(const State& state) {
  bool is_edited = state.is_restoring() ? state.has("is_edited") : known_edits_ != carried_edits();
  if (is_edited) state.keep("is_edited", is_edited);
  if (!state.is_restoring()) return;
  if (!std::ranges::all_of(plan_.carried, &Global::is_known)) execute(plan_.measurement, 0);
  known_edits_ = is_edited ? std::nullopt : std::optional(carried_edits());
}

void Executor::report_misses() const { report_misses_in(model_, plan_.step); }

std::string Executor::description() const { return describe_nodes(plan_.step); }

}  // namespace sphagnum
