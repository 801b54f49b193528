#include "coupling.hpp"

#include <fmt/format.h>

#include <sphagnum/internal/scheme_variant.hpp>
#include <sphagnum/solid_mover.hpp>

#include "embedded/plugins/schemes/flow/deformables/contact.yaml.hpp"
#include "embedded/plugins/schemes/flow/deformables/load_sharing.yaml.hpp"
#include "embedded/plugins/schemes/flow/deformables/load_weight.yaml.hpp"
#include "embedded/plugins/schemes/flow/deformables/plate_screen.yaml.hpp"
#include "embedded/plugins/schemes/flow/deformables/plate_sight.yaml.hpp"
#include "embedded/plugins/schemes/flow/deformables/seepage_load.yaml.hpp"

namespace sphagnum {
namespace {

/// Each solid needs its own copy of a term's field.
std::string name_for(const std::string& field, const Group& solid) {
  return fmt::format("_{} with {}", field, solid.name());
}

/// `reaction` is the field in which the `givers` have their force on the solid.
void share_load(Context& context, Group& solid, const Groups& givers, const std::string& reaction,
                const Text& radius) {
  if (givers.empty()) return;
  Term weight = part_of_flow(context, embedded::load_weight_yaml, givers, {&solid});
  Term sharing = part_of_flow(context, embedded::load_sharing_yaml, {&solid}, givers);
  weight.rename_field("sharing_weight", {name_for("sharing_weight", solid)});
  sharing.aliases = weight.aliases;
  sharing.aliases["reaction"] = reaction;
  sharing.role.reads_reactions = true;
  weight.radius = sharing.radius = radius;
  context.add_term(std::move(weight));
  context.add_term(std::move(sharing));
}

/// The less of the two that the scene gives. Without one, a soil has its own and a body its usual one.
double friction_between(const Context& context, const Group& group, const Group& solid) {
  std::vector<double> given;
  for (const Group* each : {&group, &solid}) {
    const Options& keys = *notes_on(context, *each).keys;
    if (keys.has("friction")) given.push_back(keys.real("friction"));
  }
  if (given.empty() && is_soil(group)) return std::tan(std::asin(group.properties.at("friction_sine")));
  if (given.empty()) return solid.kind() == GroupKind::body ? 0.3 : 0;
  return std::ranges::min(given);
}

void add_contact(Context& context, Group& group, Group& solid) {
  Term term = part_of_flow(context, embedded::contact_yaml, {&group}, {&solid});
  for (const FieldDeclaration& field : std::vector(term.fields)) {
    if (field.name.starts_with("touch_")) term.rename_field(field.name, {name_for(field.name, solid)});
  }
  const double spacing = std::max(group.properties.at("own_spacing"), solid.properties.at("own_spacing"));
  const Text radius = term.radius = {fmt::format("{}", 1.7 * spacing), group.where};
  term.parameters["friction"].numbers = {friction_between(context, group, solid)};
  term.parameters["modulus"].numbers = {
      std::min(wave_modulus(group), wave_modulus(is_elastic(solid) ? solid : group))};
  context.add_term(std::move(term));
  if (!reacts_on(group, solid))
    share_load(context, solid, {&group}, name_for("touch_reaction", solid), radius);
}

void screen_plates(Context& context, const Groups& fluids, const Groups& elastics) {
  if (fluids.empty() || elastics.empty()) return;
  Term term = part_of_flow(context, embedded::plate_screen_yaml, fluids, elastics);
  term.role.part_names.emplace_back("elastic_surface");
  context.add_term(std::move(term));
  give_sight(context, embedded::plate_sight_yaml);
}

void return_seepage(Context& context) {
  const Groups bodies = context.of_kind(GroupKind::body);
  if (bodies.empty()) return;
  Term term =
      part_of_flow(context, embedded::seepage_load_yaml, context.of_kind(GroupKind::deformable), bodies);
  term.role.reads_reactions = true;
  context.add_term(std::move(term));
}

}  // namespace

Term part_of_flow(const Context& context, Source file, Groups groups, Groups from) {
  Term term = context.read_term(file);
  term.stage = "flow";
  term.where = groups[0]->where;
  term.groups = std::move(groups);
  term.from = std::move(from);
  term.role.part_names = {term.name};
  term.role.is_replaced_by_name = false;
  term.role.sees_through_plates = true;
  return term;
}

void couple_deformables(Context& context) {
  const Groups fluids = context.of_kind(GroupKind::fluid);
  Groups elastics;
  Groups soils;
  for (Group* group : context.of_kind(GroupKind::deformable))
    (is_soil(*group) ? soils : elastics).push_back(group);
  for (Group* group : context.of_kind(GroupKind::deformable)) {
    for (Group* solid : context.groups) {
      if (is_solid(solid->kind()) && !is_soil(*solid)) add_contact(context, *group, *solid);
    }
    const Groups bearing_soils = is_elastic(*group) ? soils : Groups{};
    const std::string reaction = reaction_field_name(*group);
    context.solids().watch_load(*group);
    for (const Groups* givers : {&fluids, &bearing_soils}) {
      for (Group* giver : *givers)
        giver->declare({.name = reaction, .type = FieldType::vector, .role = FieldRole::internal});
    }
    share_load(context, *group, fluids, reaction, {});
    share_load(context, *group, bearing_soils, reaction, {"2.6 * spacing", group->where});
  }
  screen_plates(context, fluids, elastics);
  if (!fluids.empty()) return_seepage(context);
}

double wave_modulus(const Group& deformable) {
  return deformable.properties.at("lame_modulus") + 2 * deformable.properties.at("shear_modulus");
}

}  // namespace sphagnum
