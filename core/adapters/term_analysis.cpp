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
  std::unique_ptr<FusedEvaluation> evaluation;
  const auto plan = [&] {
    evaluation = std::make_unique<FusedEvaluation>(context_, Purpose::analysis,
                                                   EvaluationPlan{.stage = term_.stage}, term_);
    evaluation->check();
  };
  plan();
  // An opening is no edge of the fluid. But buffers are not analysed, so only their places can serve.
  const auto is_geometry = [](const Field* field) {
    return field->name() == "position" || field->name() == "mass";
  };
  if (!context_.internals().buffers.empty() &&
      std::ranges::all_of(evaluation->fields_read_of_neighbors(), is_geometry)) {
    Term wider = term_;
    join_buffers(context_, wider);
    term_.from = wider.from;
    plan();
  }
  reads = evaluation->fields_read();
  writes = evaluation->fields_written();
  evaluation_ = context_.internals().evaluations.emplace_back(std::move(evaluation)).get();
}

void TermAnalysis::run() {
  std::function<void()> work = [&] { evaluation_->run(context_.time, 0); };
  for (const auto& owned : context_.internals().groups) {
    Group* group = owned.get();
    if (std::ranges::count(term_.groups, group) + std::ranges::count(term_.from, group) == 0) continue;
    work = [group, inner = work] { group->keeping_order(inner); };
  }
  work();
}

}  // namespace sphagnum
