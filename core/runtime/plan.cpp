#include "plan.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/hash.hpp"
#include "compiler/reductions.hpp"
#include "program/term_uses.hpp"
#include "rates_selection.hpp"

namespace sphagnum {
namespace {

using formula::Expression;

bool is_call(const Expression& expression, std::string_view function, std::size_t arguments) {
  return expression.form == Expression::Form::call && expression.word == function &&
         expression.operands.size() == arguments;
}

/// Whether its form alone shows that a number is never below zero.
bool is_never_negative(const Expression& expression) {
  const std::vector<Expression>& operands = expression.operands;
  return is_call(expression, "length", 1) || is_call(expression, "abs", 1) ||
         (is_call(expression, "dot", 2) &&
          formula::canonical_text(operands[0]) == formula::canonical_text(operands[1]));
}

class Planner {
 public:
  Planner(Model& model, const Program& program, Stretches& stretches)
      : model_(model),
        program_(program),
        scope_(program.scope),
        stretches_(stretches),
        selection_(model, program) {}

  Plan plan() {
    Plan plan{.last_step = &model_.globals.declare(last_step_key, {0})};
    Sequence step;
    add_nodes(step, program_.step);
    const RatesSelection::Terms last_terms = step.is_open ? step.terms : RatesSelection::Terms{};
    const bool has_last_rates = step.is_open;
    Plan::Run& last = end_stretch(step);
    const std::vector<RatesSelection::Terms> zero_step = selection_.for_zero_step();
    const bool serves_zero_step = has_last_rates && zero_step.size() == 1 && zero_step[0] == last_terms &&
                                  updates_vanish_at_zero_step(model_, last.stretch->work);
    end_step(last);
    if (!serves_zero_step) {
      for (const RatesSelection::Terms& terms : zero_step)
        add_passes(plan.zero_step.emplace_back(new_run(1)), terms);
      end_step(plan.zero_step.back());
    }
    finish_works(model_, works_);
    plan.measuring_stretch = std::make_unique<Stretch>(model_, Purpose::measurement, scope_.stage);
    plan.measurement.stretch = plan.measuring_stretch.get();
    add_final_measures(plan.measurement);
    finish_works(model_, {&plan.measuring_stretch->work});
    plan.time_step =
        HostFormula(model_, scope_, program_.time_step, plan.last_step->numbers[0]).expect_number();
    for (const Expression& reduction : reductions_in(scope_, program_.time_step))
      plan.carried.push_back(model_.globals.find(reduction_key(scope_, reduction)));
    plan.step = std::move(step.nodes);
    bound_travel(model_, program_, plan);
    if (serves_zero_step) plan.zero_step = {std::get<Plan::Run>(plan.step.back().action)};
    for (const auto& entry : plan.measurement.peaks) plan.carried.push_back(entry.first.result);
    return plan;
  }

 private:
  /// The nodes of a step or of a loop's body, as they are being made.
  struct Sequence {
    std::vector<Plan::Node> nodes;
    /// Updates that wait for a stretch.
    std::vector<const Program::ForEach*> updates;
    /// Whether the last node evaluates rates and can still take updates; and if so, of which terms.
    bool is_open = false;
    RatesSelection::Terms terms;
  };

  Plan::Run new_run(double at) {
    Stretch& stretch =
        *stretches_.emplace_back(std::make_unique<Stretch>(model_, Purpose::step, scope_.stage));
    works_.push_back(&stretch.work);
    return {&stretch, at};
  }

  static Plan::Run& append(Sequence& sequence, Plan::Run run) {
    return sequence.nodes.emplace_back().action.emplace<Plan::Run>(std::move(run));
  }

  void add_passes(Plan::Run& run, const RatesSelection::Terms& terms) {
    run.stretch->work.has_rates = true;
    for (const Term* term : terms)
      WorkBuilder(model_, run.stretch->work).add_passes(*term, selection_.is_iterated(*term));
  }

  /// The updates of a group that follow one another become one block, unless a reduction comes between them.
  void add_updates(Sequence& sequence, Work& work, Part part) {
    WorkBuilder builder(model_, work);
    const Block place{.term = &scope_, .part = part, .is_generated = true};
    std::map<Group*, std::vector<formula::Statement>> waiting;
    const auto add_waiting = [&] {
      for (Group* group : model_.groups) {
        Block block = place;
        block.group = group;
        block.statements = std::exchange(waiting[group], {});
        if (!block.statements.empty()) builder.add_block(std::move(block));
      }
    };
    for (const Program::ForEach* for_each : std::exchange(sequence.updates, {})) {
      Expression all_values{Expression::Form::operation};
      for (const auto& [group, statements] : for_each->updates)
        std::ranges::transform(statements, std::back_inserter(all_values.operands),
                               &formula::Statement::value);
      if (const std::vector<Expression> reductions = reductions_in(scope_, all_values); !reductions.empty()) {
        add_waiting();
        builder.add_reductions(reductions, place);
      }
      for (const auto& [group, statements] : for_each->updates)
        std::ranges::copy(statements, std::back_inserter(waiting[group]));
    }
    add_waiting();
  }

  /// The last stretch of a sequence so far, with the updates that were waiting. It takes no more of them.
  Plan::Run& end_stretch(Sequence& sequence) {
    if (!std::exchange(sequence.is_open, false)) append(sequence, new_run(1));
    auto& run = std::get<Plan::Run>(sequence.nodes.back().action);
    add_updates(sequence, run.stretch->work, Part::trail);
    return run;
  }

  /// Has a run end by taking the reductions of a formula that the host then evaluates. Those for the time
  /// step are each level's own.
  void add_host_reductions(Plan::Run& run, const Expression& formula) {
    for (const Expression& reduction : reductions_in(scope_, formula)) {
      const Expression& value = reduction.operands[0];
      Global& result = declare_result(model_, scope_, Part::trail, reduction);
      // A peak is known only once its stretch is over, so no other reduction can wait for it.
      const bool is_peak = reduction.word == "max" && is_never_negative(value) &&
                           result.numbers.size() == 1 && reductions_in(scope_, value).empty() &&
                           !is_within_another(reduction, formula);
      const std::string shared_key = &formula == &program_.time_step ? "" : reduction_key(scope_, reduction);
      if (!is_peak) {
        WorkBuilder(model_, run.stretch->work)
            .add_reductions({reduction}, {.term = &scope_, .part = Part::step});
      } else if (value.word == "length") {
        const Expression square{
            Expression::Form::call, "dot", 0, value.where, {value.operands[0], value.operands[0]}};
        add_peak(model_, program_, run,
                 {scope_.groups, is_vector(value.operands[0]) ? square : value, &result,
                  is_vector(value.operands[0]), shared_key});
      } else {
        add_peak(model_, program_, run, {scope_.groups, value, &result, false, shared_key});
      }
    }
  }

  bool is_within_another(const Expression& reduction, const Expression& formula) const {
    const auto is_it = [&](const Expression& other) {
      return reduction_key(scope_, other) == reduction_key(scope_, reduction);
    };
    return std::ranges::any_of(reductions_in(scope_, formula), [&](const Expression& outer) {
      return std::ranges::any_of(reductions_in(scope_, outer.operands[0]), is_it);
    });
  }

  bool is_vector(const Expression& expression) const {
    if (scope_.groups.empty()) return false;
    formula::Graph graph;
    return TermScope(graph, model_, scope_, Part::after, TermScope::unknown_particle(graph, scope_.groups[0]))
               .lower(expression)
               .rank == formula::Rank::vector;
  }

  /// Runs all that is waiting, and what a formula needs, so that the host can evaluate that next.
  HostFormula before_host(Sequence& sequence, const Expression& formula) {
    if (!sequence.updates.empty() || !reductions_in(scope_, formula).empty())
      add_host_reductions(end_stretch(sequence), formula);
    sequence.is_open = false;
    return {model_, scope_, formula, model_.globals.step};
  }

  static void add(Sequence& sequence, const Program::ForEach& for_each) {
    sequence.updates.push_back(&for_each);
  }

  void add(Sequence& sequence, const Program::Rates& rates) {
    Plan::Run& run = append(sequence, new_run(rates.at));
    add_updates(sequence, run.stretch->work, Part::lead);
    sequence.terms = selection_.terms_of(rates);
    sequence.is_open = true;
    add_passes(run, sequence.terms);
  }

  void add(Sequence& sequence, const Program::Assignment& assignment) {
    HostFormula value = before_host(sequence, assignment.value);
    if (value.components() != assignment.variable->numbers.size()) {
      throw InputError(
          value.where(),
          fmt::format("this has {} components, but the variable's first value has {}; make them alike",
                      value.components(), assignment.variable->numbers.size()));
    }
    sequence.nodes.emplace_back().action = Plan::Assignment{assignment.variable, std::move(value)};
  }

  void add(Sequence& sequence, const Program::Repeat& loop) {
    Plan::Repeat planned{.at_most = before_host(sequence, loop.at_most).expect_number(),
                         .count = loop.count,
                         .misses = &model_.globals.declare(fmt::format("misses of loop {}", ++loops_), {0}),
                         .tally = &model_.globals.declare(fmt::format("tally of loop {}", loops_), {0, 0, 0}),
                         .where = loop.where};
    Sequence body;
    add_nodes(body, loop.body);
    if (loop.until) planned.until = before_host(body, *loop.until).expect_number();
    if (!body.updates.empty()) end_stretch(body);
    planned.body = std::move(body.nodes);
    sequence.nodes.emplace_back().action = std::move(planned);
  }

  void add_nodes(Sequence& sequence, const std::vector<Program::Node>& nodes) {
    for (const Program::Node& node : nodes)
      std::visit([&](const auto& action) { add(sequence, action); }, node.action);
  }

  void add_final_measures(Plan::Run& run) {
    add_host_reductions(run, program_.time_step);
    for (const Peak& peak : program_.peaks) add_peak(model_, program_, run, peak);
  }

  void end_step(Plan::Run& run) {
    run.stretch->work.ends_step = true;
    for (const Term& term : model_.terms) WorkBuilder(model_, run.stretch->work).add_step(term);
    add_final_measures(run);
  }

  Model& model_;
  const Program& program_;
  const Term& scope_;
  Stretches& stretches_;
  RatesSelection selection_;
  std::vector<Work*> works_;
  int loops_ = 0;
};

}  // namespace

Plan plan_program(Model& model, const Program& program, Stretches& stretches) {
  return Planner(model, program, stretches).plan();
}

void add_peak(Model& model, const Program& program, Plan::Run& run, const Peak& peak) {
  Work& work = run.stretch->work;
  const std::size_t known = work.measures.size();
  run.peaks.emplace_back(peak,
                         WorkBuilder(model, work).add_maximum(program.scope, peak.groups, peak.formula));
  for (Work::Measure& measure : std::span(work.measures).subspan(known))
    measure.skips_guards = !peak.shared_key.empty();
}

Peak make_peak(Model& model, const Groups& groups, const Expression& formula, bool takes_root) {
  std::uint64_t hash = hash_of(formula::canonical_text(formula));
  for (const Group* group : groups) hash = hash_of(group->name() + ",", hash);
  return {groups, formula,
          &model.globals.declare(fmt::format("{} {:016x}", takes_root ? "length" : "peak", hash), {0}),
          takes_root};
}

}  // namespace sphagnum
