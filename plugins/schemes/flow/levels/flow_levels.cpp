#include "flow_levels.hpp"

#include <fmt/format.h>

#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/levels.hpp>
#include <sphagnum/internal/scheme_variant.hpp>
#include <utility>

#include "embedded/plugins/schemes/flow/levels/guard_motion.yaml.hpp"
#include "embedded/plugins/schemes/flow/levels/guard_spreading.yaml.hpp"

namespace sphagnum {
namespace {

[[noreturn]] void refuse_phases(const Context& context, const Groups& fluids, const Location& where) {
  for (const Group* fluid : fluids) {
    if (!notes_on(context, *fluid).is_gas) continue;
    throw InputError(fluid->where, fmt::format("'{}' is a gas beside a liquid, which cannot yet be refined; "
                                               "leave out that group, or 'refine'",
                                               fluid->name()));
  }
  throw InputError(where, lists_stage(context, "surface_tension")
                              ? "fluids with a 'surface_tension' cannot yet be refined; leave out that stage, or "
                                "'refine'"
                              : "layers of liquids in a closed tank cannot yet be refined; open the tank, or "
                                "leave out 'refine'");
}

Term term_of_guards(const Context& context, Source file, Group& guards, const Location& where) {
  Term term = context.read_term(file);
  term.stage = "flow";
  term.where = where;
  term.groups = {&guards};
  // The fluid has no use for them.
  for (const FieldDeclaration& field : std::exchange(term.fields, {})) guards.declare(field);
  return term;
}

}  // namespace

void prepare_for_levels(Context& context, bool has_phases, const Location& where) {
  const Groups fluids = context.of_kind(GroupKind::fluid);
  if (is_refined(context) && has_phases) refuse_phases(context, fluids, where);
  if (scene_of(context) == nullptr) return;
  for (Group* fluid : fluids) {
    Buffer& guards = add_guards(context, *fluid);
    guards.updates.push_back(term_of_guards(context, embedded::guard_motion_yaml, guards.particles, where));
    Term spreading = term_of_guards(context, embedded::guard_spreading_yaml, guards.particles, where);
    spreading.from.clear();
    context.add_term(std::move(spreading));
  }
}

}  // namespace sphagnum
