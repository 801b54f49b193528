#include "deformables.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/scheme_variant.hpp>
#include <sphagnum/internal/true_shape.hpp>

#include "coupling.hpp"
#include "embedded/plugins/schemes/flow/deformables/bonds.yaml.hpp"
#include "embedded/plugins/schemes/flow/deformables/deformation.yaml.hpp"
#include "embedded/plugins/schemes/flow/deformables/elastic.yaml.hpp"
#include "embedded/plugins/schemes/flow/deformables/elastic_energy.yaml.hpp"
#include "embedded/plugins/schemes/flow/deformables/elastic_force.yaml.hpp"
#include "embedded/plugins/schemes/flow/deformables/elastic_state.yaml.hpp"
#include "embedded/plugins/schemes/flow/deformables/soil.yaml.hpp"
#include "embedded/plugins/schemes/flow/deformables/soil_force.yaml.hpp"
#include "embedded/plugins/schemes/flow/deformables/soil_start.yaml.hpp"
#include "embedded/plugins/schemes/flow/deformables/soil_strain.yaml.hpp"
#include "embedded/plugins/schemes/flow/deformables/yielding.yaml.hpp"
#include "survey.hpp"

namespace sphagnum {
namespace {

/// With no fluid to set the step. Tables are written between steps, and contacts found.
constexpr double most_dry_sub_steps = 32;

/// Gives a wall, a body or a deformable what the terms of deformables read of it.
void describe_solid(const Context& context, Group& solid, double wet_density) {
  const World& world = context.world;
  const GroupNotes& notes = notes_on(context, solid);
  const bool deforms = solid.kind() == GroupKind::deformable;
  if (!solid.rest_density) {
    // With no fluid it displaces nothing, but its mass is still the measure of its volume.
    solid.rest_density = 1000;
    solid.field("mass").fill({1000 * std::pow(*world.spacing, world.dimensions)});
    solid.field("density").fill({1000});
  }
  std::map<std::string, double>& properties = solid.properties;
  properties["own_spacing"] = notes.spacing.value_or(*world.spacing);
  properties["wet_density"] = deforms ? wet_density : *solid.rest_density;
  properties["is_soil"] = is_soil(solid) ? 1 : 0;
  properties["is_rough"] = notes.keys->has("friction") ? 0 : 1;
  properties["friction"] = notes.keys->has("friction") ? notes.keys->real("friction") : 0;
  properties["soil_impedance"] = is_soil(solid) ? std::sqrt(wave_modulus(solid) * *solid.rest_density) : 0;
  // One over the mass that a square metre of its face brings to a contact.
  properties["contact_mobility"] = deforms ? 1 / (*solid.rest_density * properties["own_spacing"]) : 0;
  if (!deforms) return;
  notes_on(context, solid).is_deformed = true;
  properties["smoothing_steps"] = 4;
  for (const auto& [name, unit] : {std::pair{"is_held", "1"}, {"rest_depth", "m"}})
    solid.declare({.name = name, .unit = unit, .role = FieldRole::scratch});
  if (is_soil(solid)) return;
  solid.declare({.name = "thickening", .unit = "1", .role = FieldRole::scratch}).fill({1});
  solid.declare({.name = "half_thickness", .unit = "m", .role = FieldRole::scratch});
  solid.declare(
      {.name = "rest_position", .type = FieldType::vector, .unit = "m", .role = FieldRole::scratch});
  give_functions(context, solid, embedded::bonds_yaml);
}

void describe_solids(const Context& context) {
  double wet_density = 0;
  for (const Group* fluid : context.of_kind(GroupKind::fluid))
    wet_density = std::max(wet_density, fluid->rest_density.value_or(0));
  for (Group* group : context.groups) {
    if (is_solid(group->kind())) describe_solid(context, *group, wet_density);
  }
}

double body_mobility(const Context& context, const Group& body) {
  const std::vector<double> masses = body.field("mass").read();
  const double volume = std::reduce(masses.begin(), masses.end()) / *body.rest_density;
  // A body is taken to be two spacings thick under a contact.
  return volume / (context.solids().inertia(body).mass * 2 * *context.world.spacing);
}

}  // namespace

const SchemeRecipe& with_deformables(Context& context, const SchemeRecipe& recipe) {
  const Groups groups = context.of_kind(GroupKind::deformable);
  if (!groups.empty()) describe_solids(context);
  using namespace embedded;
  const SchemeRecipe* wrapped = &recipe;
  if (std::ranges::any_of(groups, [](const Group* group) { return is_soil(*group); }))
    wrapped = &wrapped_in(context, *wrapped, soil_yaml, {soil_force_yaml, soil_start_yaml, soil_strain_yaml});
  if (std::ranges::any_of(groups, [](const Group* group) { return is_elastic(*group); })) {
    wrapped = &wrapped_in(context, *wrapped, elastic_yaml,
                          {deformation_yaml, elastic_energy_yaml, elastic_force_yaml, elastic_state_yaml});
  }
  return *wrapped;
}

Deformables::Deformables(Context& context, ProgramScheme& scheme) : context_(context) {
  const Groups groups = context.of_kind(GroupKind::deformable);
  if (groups.empty()) return;
  for (Group* group : groups) {
    if (!is_elastic(*group)) continue;
    elastics_.push_back(group);
    clamps_.emplace_back(context, *group);
    if (group->properties.at("yield_stress") == 0) continue;
    Term term = part_of_flow(context, embedded::yielding_yaml, {group});
    term.role.part_names.emplace_back("elastic_sub_step");
    context.add_term(std::move(term));
  }
  couple_deformables(context);
  const bool has_contacts = groups[0]->find("contact_rate") != nullptr;
  if (has_contacts) contact_rate_ = &scheme.watch(groups, "i.contact_rate");
  if (elastics_.empty()) return;
  vibration_rate_ = &scheme.watch(elastics_, "i.vibration_rate");
  is_inside_out_ = &scheme.watch(elastics_, "!(i.volume_ratio > 0)");
  travel_rate_ = &scheme.watch(elastics_, "length(i.velocity) / i.own_spacing");
}

void Deformables::fit_to_scene() {
  if (context_.of_kind(GroupKind::deformable).empty()) return;
  for (Clamp& clamp : clamps_) clamp.place();
  for (Group* body : context_.of_kind(GroupKind::body))
    body->properties["contact_mobility"] = body_mobility(context_, *body);
  for (Group* group : context_.of_kind(GroupKind::deformable)) {
    if (is_soil(*group)) {
      weigh_soil(context_, *group);
      continue;
    }
    group->field("rest_position").edit() = group->position().values().copy();
    const double skin = survey_elastic(context_, *group);
    group->properties["smoothing_steps"] = 4 * std::max(skin, 1.0);
    // A light face swings on the fluid's pressure and is braked by its damping of sound. With the share s of
    // the step, the two take 2 skin s^2 and 1.2 skin s of a margin that ends at about 3. This leaves
    // them 1.8.
    step_share_ = std::min(step_share_, std::sqrt(0.09 + 0.9 / skin) - 0.3);
  }
}

double Deformables::sub_step() const {
  if (*vibration_rate_ > 0) return 1 / *vibration_rate_;
  double shortest = std::numeric_limits<double>::infinity();
  for (const Group* group : elastics_) {
    const double modulus = wave_modulus(*group) + group->properties.at("shear_modulus");
    shortest = std::min(
        shortest, 0.55 * group->properties.at("own_spacing") / std::sqrt(modulus / *group->rest_density));
  }
  return shortest;
}

double Deformables::limit_step(double longest) const {
  longest *= step_share_;
  if (contact_rate_ != nullptr) longest = std::min(longest, 1 / *contact_rate_);
  if (elastics_.empty()) return longest;
  double most = context_.of_kind(GroupKind::fluid).empty() ? most_dry_sub_steps
                                                           : std::numeric_limits<double>::infinity();
  for (const Clamp& clamp : clamps_) most = std::min(most, clamp.most_sub_steps());
  // Two solids that come within reach must not be in each other a step later.
  return std::min({longest, 0.999 * most * sub_step(), 0.25 / *travel_rate_});
}

void Deformables::review(double step) const {
  const World& world = context_.world;
  if (elastics_.empty() || world.end_time == world.start_time) return;
  const auto rate_of = [](const Group* group) {
    return wave_modulus(*group) / *group->rest_density / std::pow(group->properties.at("own_spacing"), 2);
  };
  const Group& stiffest = *std::ranges::max(elastics_, {}, rate_of);
  // Where only terms limit the step, it is not known before the first evaluation.
  const std::string in_a_step =
      std::isfinite(step) ? fmt::format(", {} to a step", std::ceil(step / sub_step())) : "";
  context_.log(
      LogLevel::info,
      fmt::format(
          "{}: sound crosses '{}' at {:.3g} m/s, so the run takes about {:.2g} sub-steps of {:.2g} s{}",
          stiffest.where.text(), stiffest.name(), std::sqrt(wave_modulus(stiffest) / *stiffest.rest_density),
          (world.end_time - world.start_time) / std::min(step, sub_step()), sub_step(), in_a_step));
}

void Deformables::keep(const State& state) {
  for (std::size_t k = 0; k < clamps_.size(); ++k)
    clamps_[k].keep(state.part("clamps").part(elastics_[k]->name()));
}

void Deformables::before_step(double step, double longest) {
  if (elastics_.empty()) return;
  for (Clamp& clamp : clamps_) clamp.drive(step);
  // A contact that allows a step of thousands of sub-steps has not begun.
  const bool is_coupled = *contact_rate_ * step > 0.05 || std::ranges::any_of(clamps_, &Clamp::is_on_body) ||
                          !context_.of_kind(GroupKind::fluid).empty() ||
                          context_.of_kind(GroupKind::deformable) != elastics_;
  set_scheme_variable(context_, "usual_step", std::array{std::max(step, limit_step(longest))});
  set_scheme_variable(context_, "is_coupled", std::array{is_coupled ? 1.0 : 0.0});
  set_scheme_variable(context_, "sub_steps", std::array{std::ceil(step / sub_step())});
}

void Deformables::after_step() const {
  if (elastics_.empty() || *is_inside_out_ == 0) return;
  std::string place;
  for (const Group* group : elastics_) {
    const std::vector<double> ratios = group->field("volume_ratio").read();
    const auto worst = std::ranges::find_if(ratios, [](double ratio) { return !(ratio > 0); });
    if (worst != ratios.end())
      place = context_.describe_particle(*group, static_cast<std::size_t>(worst - ratios.begin()));
  }
  throw Error(
      fmt::format("{} has turned inside out. The law of St Venant and Kirchhoff gives way under a "
                  "compression of 42 %, so take 'model: neo_hookean'; or lighten the load, or check that "
                  "'youngs_modulus' is in Pa",
                  context_.ranks.first(place)));
}

}  // namespace sphagnum
