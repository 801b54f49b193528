// The interface for schemes in C++: each of their evaluations is one stretch.
#include "internals.hpp"

namespace sphagnum {
namespace {

class StretchEvaluation : public Evaluation {
 public:
  StretchEvaluation(Model& model, Stretch& stretch, EvaluationPlan plan)
      : model_(model), stretch_(stretch), plan_(std::move(plan)) {}

  void fill_stretch() {
    Work& work = stretch_.work;
    WorkBuilder builder(model_, work);
    const auto term_for = [&](const Groups& groups) -> const Term& {
      return work.own_terms.emplace_back(Term{.name = plan_.stage, .stage = plan_.stage, .groups = groups});
    };
    work.has_rates = true;
    work.ends_step = plan_.ends_step;
    for (const Term& term : model_.terms) builder.add_passes(term);
    for (const auto& [groups, statements] : plan_.before)
      builder.add_statements(term_for(groups), Part::lead, {statements});
    for (const auto& [groups, statements] : plan_.after)
      builder.add_statements(term_for(groups), Part::trail, {statements});
    for (const auto& [groups, text] : plan_.maxima)
      maxima_.push_back(builder.add_maximum(term_for(groups), groups, formula::parse_expression({text})));
    for (const Term& term : model_.terms) {
      if (plan_.ends_step) builder.add_step(term);
    }
    finish_works(model_, {&work});
  }

  EvaluationResult run(double time, double step) override {
    const std::vector<double> results = stretch_.run(time, step);
    EvaluationResult result{
        {}, plan_.ends_step ? model_.globals.terms_limit : std::numeric_limits<double>::infinity()};
    for (const std::size_t index : maxima_) result.maxima.push_back(results[index]);
    return result;
  }

 private:
  Model& model_;
  Stretch& stretch_;
  EvaluationPlan plan_;
  /// Where the plan's maxima are among the stretch's results.
  std::vector<std::size_t> maxima_;
};

}  // namespace

Evaluation& Context::evaluation(EvaluationPlan plan) {
  Model& model = internals_->model;
  Stretch& stretch =
      *internals_->stretches.emplace_back(std::make_unique<Stretch>(model, Purpose::step, plan.stage));
  // The planner keeps it alive.
  const auto evaluation = std::make_shared<StretchEvaluation>(model, stretch, std::move(plan));
  internals_->planners.emplace_back([evaluation] { evaluation->fill_stretch(); });
  return *evaluation;
}

}  // namespace sphagnum
