#include "host_access.hpp"

#include <fmt/format.h>

#include "adapters/solid_transform.hpp"
#include "refinement.hpp"
#include "run_state.hpp"

namespace sphagnum {

std::vector<double> HostAccess::read(const Group& group, const std::string& name,
                                     const std::vector<Id>* ids) {
  const Field& field = ParticleAccess::field(group, name);
  run_.begin();
  if (stages_.derives(field) && !run_.has_failed()) {
    run_.refresh();
    run_.guarded([&] { pipeline_.analyse(field); });
  }
  if (pipeline_.refinement != nullptr) pipeline_.refinement->want(field);
  gather_levels(context_, group);
  return particles.read(group, field, ids);
}

void HostAccess::write(Group& group, const std::string& name, const std::vector<Id>* ids,
                       const std::vector<double>& values) {
  Field& field = ParticleAccess::field(group, name);
  run_.begin_particle_change();
  if (particles.write(group, field, ids, values)) run_.end_change(true);
}

std::vector<double> HostAccess::parameter(const std::string& stage, const std::string& name) {
  // A checkpoint may hold a host's changes.
  run_.begin();
  return pipeline_.parameters().get(stage, name);
}

void HostAccess::set_parameter(const std::string& stage, const std::string& name,
                               const std::vector<double>& numbers) {
  pipeline_.parameters().check(stage, name, numbers);
  run_.begin_change();
  if (!pipeline_.parameters().set(stage, name, numbers)) return;
  if (pipeline_.refinement != nullptr)
    pipeline_.refinement->set_parameter(pipeline_.parameters().slot_of(stage).key, name, numbers);
  run_.end_change(true);
}

void HostAccess::compile_all() const {
  for (const auto& stretch : context_.internals().stretches) stretch->compile();
}

void HostAccess::steer(Group& solid, const Pose& pose) {
  SolidMover& solids = *context_.internals().solids;
  const bool has_moved = solids.moves(solid);
  solids.steer(solid, pose);
  if (!has_moved) compile_all();
  // A host that corrects a pose after each step must not pay for a second evaluation in each.
  run_.end_change(context_.steps == 0);
}

Load HostAccess::load_on(Group& solid) {
  run_.begin();
  run_.refresh();
  SolidMover& solids = *context_.internals().solids;
  if (solids.has_load(solid)) return solids.load(solid);
  if (run_.has_failed()) throw Error("the simulation has failed, and has no forces to give");
  if (is_refined(context_)) {
    throw InputError({}, fmt::format("a refined scene gathers only the forces that it names; add the stage "
                                     "'force: {{of: {}}}'",
                                     solid.name()));
  }
  const auto watch = [&] {
    solids.watch_load(solid);
    compile_all();
  };
  // The last evaluation did not gather it. One more does, and is then undone.
  Load load;
  run_.guarded([&] {
    Snapshot saved;
    keep_run(context_, pipeline_, State::saving(saved));
    const bool is_first = !solids.watches(solid);
    watch();
    if (is_first) warn_of_lost_reactions(context_);
    pipeline_.evaluate_again();
    load = solids.load(solid);
    keep_run(context_, pipeline_, State::restoring(saved));
    watch();
  });
  return load;
}

TableRow HostAccess::latest_row(const std::string& table) {
  StageSlot& slot = pipeline_.writer_of(table);
  TableRow row = context_.output.latest_row(table + ".csv");
  const bool is_present = !row.empty() && row[0].second == context_.time;
  // Without a folder no output stage runs by itself. With one, a row is lacking only after resuming.
  if (!run_.has_failed() && !is_present && (row.empty() || !context_.output.is_open())) {
    run_.refresh();
    run_.guarded([&] { pipeline_.measure(slot); });
    row = context_.output.latest_row(table + ".csv");
  }
  if (row.empty()) throw InputError({}, fmt::format("the table '{}' has no row yet", table));
  return row;
}

}  // namespace sphagnum
