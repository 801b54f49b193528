#include "run_state.hpp"

#include "changes.hpp"
#include "refinement.hpp"

namespace sphagnum {

void keep_run(Context& context, Pipeline& pipeline, const State& state) {
  Context::Internals& internals = context.internals();
  Model& model = internals.model;
  if (internals.partition) {
    if (!state.is_restoring()) internals.partition->align_fields();
    internals.partition->keep(state.part("partition"));
  }
  state.keep("time", context.time);
  state.keep("steps", context.steps);
  state.keep("rate_evaluations", model.rate_evaluations);
  pipeline.parameters().keep(state.part("parameters"));
  model.globals.keep(state.part("globals"));
  // Before the groups, since it declares the fields of what a host has moved or watched.
  internals.solids->keep(state.part("solids"));
  if (pipeline.refinement != nullptr) {
    // Its other groups are gathered from the levels.
    for (Group* group : context.of_kind(GroupKind::points))
      group->keep(state.part("groups").part(group->name()));
    pipeline.keep(state.part("stages"), false);
    if (state.is_restoring()) pipeline.start_added();
    if (state.is_restoring()) internals.solids->resume(state.part("solids"));
    return pipeline.refinement->keep(state);
  }
  for (const auto& [key, pairs] : model.frozen_pairs) pairs->keep(state.part("frozen").part(key));
  const AddedFields added = state.is_restoring() ? added_fields(context, state) : AddedFields{};
  for (Group* group : context.groups) group->keep(state.part("groups").part(group->name()));
  for (auto& [name, buffer] : internals.buffers) {
    const State part = state.part("buffers").part(name);
    buffer.buffer.particles.keep(part);
    part.keep("time", buffer.time);
    part.keep("speed", buffer.speed);
  }
  pipeline.keep(state.part("stages"), false);
  if (state.is_restoring()) {
    start_additions(context, pipeline, state, added);
    internals.solids->resume(state.part("solids"));
  }
  // The search learns of its groups from the kernels, which depend on the fields that are uniform now.
  for (const auto& stretch : internals.stretches) {
    if (state.is_restoring()) stretch->compile();
  }
  // A state from another number of ranks has none.
  if (model.shared_relation && (!state.is_restoring() || state.has("search")))
    model.shared_relation->keep(state.part("search"));
  for (const auto& stretch : internals.stretches) {
    if (state.is_restoring()) stretch->require_loops();
  }
}

}  // namespace sphagnum
