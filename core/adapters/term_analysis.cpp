#include <algorithm>
#include <sphagnum/stage.hpp>
#include <utility>

#include "internals.hpp"
#include "program/term_uses.hpp"

namespace sphagnum {
namespace {

/// The passes of one term, with a relation of their own that is built anew for each run.
std::unique_ptr<Stretch> stretch_for(Model& model, const Term& term) {
  auto stretch = std::make_unique<Stretch>(model, Purpose::analysis, term.stage);
  Work& work = stretch->work;
  work.own_relation = model.make_relation(false);
  work.own_relation->search().skin = 0;
  Term& own = work.own_terms.emplace_back(term);
  own.role.key = "analysis " + term.role.stage_key;
  WorkBuilder(model, work).add_passes(own);
  finish_works(model, {&work});
  return stretch;
}

}  // namespace

TermAnalysis::TermAnalysis(Context& context, Term term) : context_(context), term_(std::move(term)) {
  // Results belong to the groups that are analysed, not to their neighbours.
  const Groups from = std::exchange(term_.from, {});
  declare_fields(term_);
  term_.from = from;
  term_.role.stage_key = context.internals().stage_key;
}

void TermAnalysis::prepare() {
  const auto is_read = [&](const FieldDeclaration& field) { return context_.terms_mention(field.name); };
  Context::Internals& internals = context_.internals();
  if (std::ranges::any_of(term_.fields, is_read)) keep_term(internals.model, term_);
  std::unique_ptr<Stretch> stretch = stretch_for(internals.model, term_);
  // An opening is no edge of the fluid. But buffers are not analysed, so only their places can serve.
  const auto is_geometry = [](const Field* field) {
    return field->name() == "position" || field->name() == "mass";
  };
  if (!internals.buffers.empty() &&
      std::ranges::all_of(stretch->work.fields_read_of_neighbors(), is_geometry)) {
    Term wider = term_;
    join_buffers(internals.buffers, wider);
    term_.from = wider.from;
    stretch = stretch_for(internals.model, term_);
  }
  reads = stretch->work.fields_read();
  writes = stretch->work.fields_written();
  evaluate_ = [this, kept = internals.stretches.emplace_back(std::move(stretch)).get()] {
    kept->run(context_.time, 0);
  };
}

void TermAnalysis::run() {
  std::function<void()> work = evaluate_;
  for (const auto& owned : model_of(context_).owned_groups) {
    Group* group = owned.get();
    if (std::ranges::count(term_.groups, group) + std::ranges::count(term_.from, group) == 0) continue;
    work = [group, inner = work] { group->keeping_order(inner); };
  }
  work();
}

}  // namespace sphagnum
