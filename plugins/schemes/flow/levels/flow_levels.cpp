#include "flow_levels.hpp"

#include <fmt/format.h>

#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/levels.hpp>
#include <sphagnum/internal/scheme_variant.hpp>
#include <utility>

#include "embedded/plugins/schemes/flow/levels/guard_continuity.yaml.hpp"
#include "embedded/plugins/schemes/flow/levels/guards.yaml.hpp"
#include "embedded/plugins/schemes/flow/levels/nearest_face.yaml.hpp"

namespace sphagnum {
namespace {

[[noreturn]] void refuse_phases(const Context& context, const Groups& fluids, const Location& where) {
  for (const Group* fluid : fluids) {
    if (!notes_on(context, *fluid).is_gas) continue;
    throw InputError(fluid->where, fmt::format("'{}' is a gas beside a liquid, which cannot yet be refined; "
                                               "leave out that group, or 'refine'",
                                               fluid->name()));
  }
  throw InputError(where,
                   lists_stage(context, "surface_tension")
                       ? "fluids with a 'surface_tension' cannot yet be refined; leave out that stage, or "
                         "'refine'"
                       : "layers of liquids in a closed tank cannot yet be refined; open the tank, or "
                         "leave out 'refine'");
}

/// A term of the fluids, whose fields no user sees. It is evaluated with the parts of those names.
void add_hidden_term(Context& context, Source file, const Groups& from, const Location& where,
                     std::vector<std::string> part_names = {}) {
  Term term = context.read_term(file);
  term.role.part_names = std::move(part_names);
  term.stage = "flow";
  term.where = where;
  term.groups = context.of_kind(GroupKind::fluid);
  term.from = from;
  for (FieldDeclaration& field : term.fields) {
    term.aliases[field.name] = "_" + field.name;
    field.name.insert(0, "_");
    if (field.role == FieldRole::state) field.role = FieldRole::internal;
  }
  context.add_term(std::move(term));
}

}  // namespace

void prepare_for_levels(Context& context, bool has_phases, const Location& where) {
  const Groups fluids = context.of_kind(GroupKind::fluid);
  if (is_refined(context) && has_phases) refuse_phases(context, fluids, where);
  if (scene_of(context) == nullptr) return;
  add_hidden_term(context, embedded::guards_yaml, fluids, where);
  add_hidden_term(context, embedded::guard_continuity_yaml, fluids, where, {"motion"});
  add_hidden_term(context, embedded::nearest_face_yaml, context.select({{"wall"}, {"body"}}), where);
}

}  // namespace sphagnum
