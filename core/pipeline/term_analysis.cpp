#include <algorithm>
#include <sphagnum/stage.hpp>
#include <utility>

#include "internals.hpp"

namespace sphagnum {

TermAnalysis::TermAnalysis(Context& context, Term term) : context_(context), term_(std::move(term)) {
  // Results belong to the groups that are analysed, not to their neighbours.
  const Groups from = std::exchange(term_.from, {});
  declare_fields(term_);
  term_.from = from;
}

void TermAnalysis::prepare() {
  const auto is_read = [&](const FieldDeclaration& field) { return context_.terms_mention(field.name); };
  if (std::ranges::any_of(term_.fields, is_read)) context_.internals().terms.push_back(term_);
  auto evaluation = std::make_unique<FusedEvaluation>(context_, Purpose::analysis,
                                                      EvaluationPlan{.stage = term_.stage}, term_);
  evaluation->check();
  reads = evaluation->fields_read();
  writes = evaluation->fields_written();
  evaluation_ = context_.internals().evaluations.emplace_back(std::move(evaluation)).get();
}

void TermAnalysis::run() {
  std::function<void()> work = [&] { evaluation_->run(context_.time, 0); };
  for (Group* group : context_.groups) {
    if (std::ranges::count(term_.groups, group) + std::ranges::count(term_.from, group) == 0) continue;
    work = [group, inner = work] { group->keeping_order(inner); };
  }
  work();
}

}  // namespace sphagnum
