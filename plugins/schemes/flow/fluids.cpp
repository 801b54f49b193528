#include "fluids.hpp"

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/scheme_variant.hpp>

#include "embedded/plugins/materials/own_state.yaml.hpp"
#include "embedded/plugins/materials/stiffening_gas.yaml.hpp"
#include "embedded/plugins/schemes/flow/shared_sound.yaml.hpp"

namespace sphagnum {
namespace {

/// A fluid is a gas if another is more than this many times as dense. With the sound speed of that other, it
/// would be compressed by some percent.
constexpr double least_gas_ratio = 5;

void take_own_state(const Context& context, Group& fluid) {
  std::optional<GroupNotes::OwnState>& state = notes_on(context, fluid).own_state;
  state->is_taken = true;
  fluid.properties["own_sound_speed"] = state->sound_speed.value_or(0);
  fluid.properties["own_exponent"] = state->exponent.value_or(7);
  give_functions(context, fluid, embedded::own_state_yaml);
}

/// Solids have the first fluid's density as a measure of their volume. Seepage needs a liquid's.
void weigh_solids_as(const Context& context, double first_density, double density) {
  for (Group* solid : context.select({{"wall"}, {"body"}})) {
    if (solid->rest_density != first_density || first_density == density) continue;
    if (solid->kind() == GroupKind::deformable) continue;
    solid->rest_density = density;
    solid->field("mass").fill({density * std::pow(*context.world.spacing, context.world.dimensions)});
    solid->field("density").fill({density});
  }
}

/// The groups are not yet filled, so this is all that tells of a vessel with no free surface.
bool has_closed_tank(const Context& context) {
  return std::ranges::any_of(shapes_listed(context, "tank"), [](const Options* tank) {
    return tank->has("open") && tank->names("open").empty();
  });
}

}  // namespace

bool describe_fluids(Context& context, const Options& options) {
  Groups fluids = context.select(options);
  std::erase_if(fluids, [](const Group* group) { return group->kind() != GroupKind::fluid; });
  if (fluids.empty()) return false;
  const auto density_of = [](const Group* fluid) { return *fluid->rest_density; };
  const double greatest_density = density_of(std::ranges::max(fluids, {}, density_of));
  weigh_solids_as(context, density_of(fluids[0]), greatest_density);

  const bool has_tension = lists_stage(context, "surface_tension");
  bool has_gas = false;
  for (Group* fluid : fluids) {
    GroupNotes& notes = notes_on(context, *fluid);
    notes.is_gas = greatest_density > least_gas_ratio * density_of(fluid);
    has_gas = has_gas || notes.is_gas;
    give_functions(context, *fluid, embedded::shared_sound_yaml);
    if (notes.own_state) take_own_state(context, *fluid);
    if (notes.is_gas && !notes.own_state) give_functions(context, *fluid, embedded::stiffening_gas_yaml);
  }
  // Solids have the functions of the first fluid.
  for (Group* solid : context.select({{"wall"}, {"body"}})) {
    for (const char* name : {"own_sound_speed", "own_exponent"}) {
      if (fluids[0]->properties.contains(name)) solid->properties[name] = fluids[0]->properties.at(name);
    }
  }
  const bool has_layers = density_of(std::ranges::min(fluids, {}, density_of)) < greatest_density;
  // Layers of liquids rest best under flow.yaml if they have a free surface, and otherwise under phases.yaml.
  if (!has_gas && !has_tension && !(has_layers && has_closed_tank(context))) {
    if (has_layers) context.requested_fields.insert("summed_gravity");
    return false;
  }

  for (Group* group : context.select({{"fluid"}, {"wall"}, {"body"}})) {
    const GroupNotes& notes = notes_on(context, *group);
    // Groups of one density are one fluid, unless a surface tension may stand between them.
    const auto first = std::ranges::find_if(fluids, [&](const Group* fluid) {
      return fluid == group ||
             (!has_tension && group->kind() == GroupKind::fluid && density_of(fluid) == density_of(group));
    });
    group->properties["fluid_number"] = static_cast<double>(first - fluids.begin());
    group->properties["is_gas"] = notes.is_gas ? 1 : 0;
    group->properties["gains_inertia"] = notes.is_gas && !notes.own_state ? 1 : 0;
    group->properties["greatest_density"] = greatest_density;
  }
  return true;
}

void limit_step_by_own_states(Context& context, const Groups& fluids, const Location& where) {
  Term limit{.name = "own_sound", .stage = "flow", .where = where};
  std::ranges::copy_if(fluids, std::back_inserter(limit.groups),
                       [&](const Group* fluid) { return notes_on(context, *fluid).own_state.has_value(); });
  limit.time_step = {
      "h / (sound_speed_at_rest() * max(i.density / i.rest_density, 1)^((i.own_exponent - 1) / 2) + "
      "length(i.velocity))",
      where};
  if (!limit.groups.empty()) context.add_term(std::move(limit));
}

void respect_replaced_states(const Context& context, const Groups& fluids) {
  for (Group* fluid : fluids) {
    if (notes_on(context, *fluid).is_gas &&
        giver_of_function(context, *fluid, "pressure_of") != "stiffening_gas")
      fluid->properties["gains_inertia"] = 0;
  }
}

}  // namespace sphagnum
