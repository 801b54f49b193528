#include "host_formula.hpp"

#include "term_scope.hpp"

namespace sphagnum {

HostFormula::HostFormula(const Model& model, const Term& term, formula::Expression expression,
                         const double& step)
    : model_(&model), term_(&term), expression_(std::move(expression)), step_(&step) {
  compile();
}

void HostFormula::compile() {
  revision_ = model_->revision;
  graph_ = {};
  roots_.clear();
  Group* group = term_->groups.empty() ? nullptr : term_->groups[0];
  TermScope scope(graph_, *model_, *term_, Part::step, TermScope::unknown_particle(graph_, group));
  scope.step.id = graph_.host_value(*step_);
  for (const formula::Number part : scope.lower_global(expression_).parts) roots_.push_back(part.id);
}

HostFormula& HostFormula::expect_number() {
  if (components() == 1) return *this;
  throw InputError(where(), "this must be one number; use length() or a component such as .x");
}

std::vector<double> HostFormula::evaluate() {
  if (revision_ != model_->revision) compile();
  std::vector<double> values(roots_.size());
  std::ranges::transform(roots_, values.begin(), [&](formula::NodeId root) { return graph_.evaluate(root); });
  return values;
}

}  // namespace sphagnum
