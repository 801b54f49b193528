// Tells the files beside this one which fluids it stands between.
#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <sphagnum/internal/group_notes.hpp>

#include "built_in_plugins.hpp"
#include "embedded/plugins/physics/surface_tension/contact_line.yaml.hpp"
#include "embedded/plugins/physics/surface_tension/surface_calming.yaml.hpp"
#include "embedded/plugins/physics/surface_tension/surface_curvature.yaml.hpp"
#include "embedded/plugins/physics/surface_tension/surface_normal.yaml.hpp"
#include "embedded/plugins/physics/surface_tension/surface_tension.yaml.hpp"

namespace sphagnum {
namespace {

Groups fluids_between(const Context& context, const Options& options) {
  const std::vector<Text>& names = options.names("between");
  if (names.empty() || names.size() > 2 || (names.size() == 2 && names[0].value == names[1].value))
    throw InputError(options.where("between"),
                     "'between' takes two different fluids, or one for its free surface, as in [water, air]");
  Groups fluids;
  for (const Text& name : names) {
    const Group* fluid = fluids.emplace_back(&context.group(name));
    if (fluid->kind() != GroupKind::fluid) {
      throw InputError(name.where, fmt::format("'{}' is no fluid; walls and bodies take part by themselves, "
                                               "through 'contact_angle'",
                                               name.value));
    }
    if (!fluid->properties.contains("fluid_number"))
      throw InputError(options.where(), "surface_tension needs the scheme flow");
  }
  return fluids;
}

void note_tension(const Context& context, const Options& options, const Groups& fluids) {
  const Group* other = fluids.size() == 2 ? fluids[1] : nullptr;
  const auto is_given = [&](const Group* fluid, const Group* partner) {
    return fluid != nullptr && notes_on(context, *fluid).surface_tensions.contains(partner);
  };
  if (is_given(fluids[0], other) || is_given(other, fluids[0]))
    throw InputError(options.where(), "this surface has a tension already; leave one of the two stages out");
  notes_on(context, *fluids[0]).surface_tensions[other] = options.real("coefficient");
}

void check_contact_angle(const Options& options, double angle) {
  if (angle >= 0 && angle <= std::numbers::pi * (1 + 1e-4)) return;
  throw InputError(
      options.where("contact_angle"),
      fmt::format("'contact_angle' is in radians, from 0 to pi; for {0:g} degrees write 'radians({0:g})'",
                  std::abs(angle)));
}

class SurfaceTension : public Stage {
 public:
  SurfaceTension(const Context& context, const Options& options) : context_(context), options_(options) {
    adjustable_parameters = {"coefficient", "contact_angle"};
    for (const double angle : options.numbers("contact_angle")) check_contact_angle(options, angle);
  }

  /// Tries a formula for the angle on the solids, at the start.
  void review() override {
    if (!options_.numbers("contact_angle").empty()) return;
    const World& world = context_.world;
    std::vector<std::string> names = axis_names(world.dimensions);
    names.emplace_back("t");
    std::vector<double> places;
    for (const Group* solid : context_.select({{"wall"}, {"body"}})) {
      for (const Vector& position : solid->position().read_vectors()) {
        for (std::size_t axis = 0; axis < world.axes(); ++axis)
          places.push_back(position[axis] + world.origin[axis]);
        places.push_back(world.start_time);
      }
    }
    double worst = 0;
    if (!places.empty())
      worst =
          std::ranges::max(Formula(options_.text("contact_angle"), world.constants, names).evaluate(places));
    check_contact_angle(options_, context_.ranks.max(worst));
  }

 private:
  const Context& context_;
  const Options& options_;
};

Term force_between(const Context& context, const Options& options, const Groups& fluids) {
  Term term = context.read_term(embedded::surface_tension_yaml);
  const auto give = [&](const char* name, double value) { term.parameters[name] = {.numbers = {value}}; };
  const bool is_free = fluids.size() == 1;
  give("coefficient", options.real("coefficient"));
  give("first", fluids[0]->properties.at("fluid_number"));
  give("second", is_free ? -1 : fluids[1]->properties.at("fluid_number"));
  give("densities", *fluids[0]->rest_density + (is_free ? 0 : *fluids[1]->rest_density));
  Term::Value& angle = term.parameters["contact_angle"] = {.numbers = options.numbers("contact_angle")};
  if (angle.numbers.empty()) angle.formulas = options.names("contact_angle");
  return term;
}

/// The force, after the terms that serve it.
std::vector<Term> terms_between(const Context& context, const Options& options, const Groups& fluids) {
  const Term force = force_between(context, options, fluids);
  std::vector<Term> terms;
  for (const Source file : {embedded::surface_normal_yaml, embedded::surface_curvature_yaml,
                            embedded::surface_calming_yaml, embedded::contact_line_yaml}) {
    Term& term = terms.emplace_back(context.read_term(file));
    term.parameters = force.parameters;
    term.functions = force.functions;
    term.units.insert(force.units.begin(), force.units.end());
  }
  if (terms.back().from.empty()) terms.pop_back();
  terms.push_back(force);
  for (Term& term : terms) {
    term.stage = force.name;
    term.where = options.where();
    term.groups = fluids;
    if (term.name != "surface_normal" && term.name != "contact_line")
      term.passes[0].from = term.from = fluids;
  }
  return terms;
}

std::unique_ptr<Stage> make_surface_tension(Context& context, const Options& options) {
  const Groups fluids = fluids_between(context, options);
  auto stage = std::make_unique<SurfaceTension>(context, options);
  note_tension(context, options, fluids);
  std::vector<Term> terms = terms_between(context, options, fluids);
  // A fluid may have several surfaces, and each needs fields of its own.
  const std::string prefix =
      fluids[0]->name() + "_" + (fluids.size() == 1 ? "surface" : fluids[1]->name()) + "_";
  std::vector<std::string> names;
  for (const Term& term : terms)
    std::ranges::transform(term.fields, std::back_inserter(names), &FieldDeclaration::name);
  for (Term& term : terms) {
    for (const std::string& name : names) term.rename_field(name, {prefix + name, options.where()});
    context.add_term(std::move(term));
  }
  return stage;
}

}  // namespace

void add_surface_tension(Registry& registry) {
  StageType type = term_stage(embedded::surface_tension_yaml);
  std::erase_if(type.parameters, [](const Parameter& key) {
    return key.name != "coefficient" && key.name != "contact_angle";
  });
  for (Parameter& key : type.parameters) {
    if (key.name == "coefficient") key.default_value.reset();
  }
  type.parameters.insert(
      type.parameters.begin(),
      {.name = "between", .type = ParameterType::names, .doc = "Two fluids; or one, for its free surface."});
  type.make = make_surface_tension;
  registry.add(std::move(type));
}

}  // namespace sphagnum
