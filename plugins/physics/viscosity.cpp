// Chooses the parts of viscosity.yaml that a fluid needs.
#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/internal/scheme_variant.hpp>
#include <sphagnum/internal/true_shape.hpp>
#include <sphagnum/support/review.hpp>

#include "embedded/plugins/physics/eddies.yaml.hpp"
#include "embedded/plugins/physics/flow_gradient.yaml.hpp"
#include "embedded/plugins/physics/transposed_stress.yaml.hpp"
#include "embedded/plugins/physics/viscosity.yaml.hpp"
#include "embedded/plugins/physics/wall_law.yaml.hpp"
#include "terms.hpp"

namespace sphagnum {
namespace {

bool is_solid(const Group* group) { return group->kind() != GroupKind::fluid; }

void check_viscosity(const Context& context, const Options& options, const Term& term) {
  if ((options.real("flow_index") < 1 || options.real("yield_stress") > 0) &&
      options.real("regularization") == 0) {
    throw InputError(options.where(),
                     "a fluid that thins or yields would be infinitely viscous at rest; give it a "
                     "'regularization' in seconds, about 100 over the flow's greatest shear rate");
  }
  for (const Group* group : term.groups) {
    if (is_solid(group)) {
      throw InputError(options.where("groups"),
                       fmt::format("'{}' is no fluid; solids take part as neighbours, so leave it out of "
                                   "'groups'",
                                   group->name()));
    }
    if (!context.stages_writing(*group, "apparent_viscosity").contains("viscosity")) continue;
    throw InputError(
        options.where(),
        fmt::format("'{}' has a viscosity already; give each stage its own 'groups'. To make only "
                    "some walls free-slip, leave them out of 'from'",
                    group->name()));
  }
  if (term.groups.empty()) throw InputError(options.where(), "viscosity needs a group of the kind 'fluid'");
}

/// Whether a solid is free to turn, or has a motion that does.
bool turns(Context& context, const Group& solid) {
  if (solid.kind() != GroupKind::wall) return solid.kind() == GroupKind::body;
  return std::ranges::any_of(poses_over_run(context, solid),
                             [](const Pose& pose) { return pose.angular_velocity != Vector{}; });
}

/// Takes the solids out of a term's neighbours. Merely naming their mirrored velocity would cost a pass.
void drop_solids(Term& term) {
  std::erase_if(term.from, is_solid);
  term.aliases["no_slip_velocity"] = "velocity";
}

/// A term that serves `viscosity`, with its groups and neighbours.
Term companion_of(const Context& context, const Term& viscosity, Source file) {
  Term term = context.read_term(file);
  term.stage = viscosity.stage;
  term.where = viscosity.where;
  term.groups = viscosity.groups;
  term.from = viscosity.from;
  term.radius = viscosity.radius;
  return term;
}

/// Unlike the field that scenes ask for, this gradient sees the shear against no-slip walls.
Term gradient_for(const Context& context, const Term& viscosity) {
  Term term = companion_of(context, viscosity, embedded::flow_gradient_yaml);
  term.aliases = viscosity.aliases;
  term.rename_field("flow_gradient", {"viscous_gradient"});
  term.rename_field("flow_moments", {"viscous_moments"});
  return term;
}

void add_transposed_stress(const Context& context, Term& term) {
  const Term addition = context.read_term(embedded::transposed_stress_yaml);
  term.fields.insert(term.fields.end(), addition.fields.begin(), addition.fields.end());
  term.passes[0].before.value += "\n" + addition.passes[0].before.value;
  term.passes[0].pair.value += "\n" + addition.passes[0].pair.value;
}

/// The solids among the term's neighbours get a wall law, which takes the place of their viscous friction.
void add_wall_law(Context& context, const Options& options, const Term& viscosity) {
  const auto refuse = [&](const char* why) { throw InputError(options.where("roughness"), why); };
  if (options.text("walls").value == "free_slip")
    refuse("walls that are 'free_slip' have no 'roughness'; leave one of the two out");
  if (std::ranges::none_of(viscosity.from, is_solid))
    refuse("there is no wall or body here to be rough; name one under 'from'");
  if (!context.definitions.contains("sound_speed")) refuse("a wall law needs the scheme flow or wcsph");
  Term law = companion_of(context, viscosity, embedded::wall_law_yaml);
  Term eddies = companion_of(context, viscosity, embedded::eddies_yaml);
  law.parameters = eddies.parameters = viscosity.parameters;
  law.units.insert(viscosity.units.begin(), viscosity.units.end());
  law.units["roughness"] = {"m"};
  std::erase_if(law.from, std::not_fn(is_solid));
  eddies.from = viscosity.groups;
  const std::vector<double>& roughness = options.numbers("roughness");
  // The law's profile is zero at a thirtieth of it, which must lie below the first particles.
  if (const double spacing = *context.world.spacing; !roughness.empty() && roughness[0] > 15 * spacing) {
    context.log(LogLevel::warning,
                fmt::format("{}: a roughness of {:.3g} spacings is too great for a wall law; give "
                            "Nikuradse's, in metres, or build such stones as shapes",
                            options.where("roughness").text(), roughness[0] / spacing));
  }
  law.parameters["roughness"] = {ParameterType::real, roughness,
                                 roughness.empty() ? options.names("roughness") : std::vector<Text>{}};
  if (!fills_true_shapes(context)) law.functions[0].formula.value = "distance - spacing / 2";
  context.add_term(std::move(law));
  context.add_term(std::move(eddies));
}

/// A wide kernel would spread a wall's friction over more than a boundary layer. The scheme
/// gives the `viscous_gain` that makes up for the error of a sum over fewer particles.
void narrow_kernel(Term& term) {
  for (Term::Function& function : term.functions) {
    function.formula.value =
        function.name.value == "width"
            ? "viscous_width"
            : "kernel_slope(min(d / viscous_width, radius)) / viscous_width^(dimensions + 2) * (j.is_fluid ? "
              "(i.viscous_gain + j.viscous_gain) / 2 : i.viscous_gain)";
  }
  term.fields.push_back(
      {.name = "viscous_gain", .unit = "1", .role = FieldRole::scratch, .where = term.where});
}

/// Where the scheme mirrors no velocity into a solid, the fluid sees the solid's own.
class Viscosity : public Stage {
 public:
  Viscosity(Context& context, const Term& term)
      : context_(context), plain_walls_{.name = "plain_no_slip", .stage = term.stage, .where = term.where} {
    if (!term.aliases.contains("no_slip_velocity"))
      std::ranges::copy_if(term.from, std::back_inserter(plain_walls_.groups), is_solid);
    plain_walls_.passes = {{.before = {"i.no_slip_velocity = i.velocity"}}};
    // The others decide which parts there are.
    adjustable_parameters = {"kinematic"};
  }

  void prepare() override {
    std::erase_if(plain_walls_.groups, [&](const Group* solid) {
      return !context_.stages_writing(*solid, "no_slip_velocity").empty();
    });
    if (!plain_walls_.groups.empty()) context_.add_term(plain_walls_);
  }

 private:
  Context& context_;
  Term plain_walls_;
};

std::unique_ptr<Stage> make_viscosity(Context& context, const Options& options) {
  Term term = analysis_term(context, options, embedded::viscosity_yaml);
  check_viscosity(context, options, term);
  const bool is_newtonian = options.real("flow_index") == 1 && options.real("yield_stress") == 0;
  const bool is_turbulent = options.real("smagorinsky") > 0;
  const bool is_spun = fills_true_shapes(context) && std::ranges::any_of(term.from, [&](const Group* group) {
                         return turns(context, *group);
                       });
  const bool has_interface = fills_true_shapes(context) && (context.of_kind(GroupKind::fluid).size() > 1 ||
                                                            lists_stage(context, "surface_tension"));
  const bool is_full = options.has("stress") ? options.text("stress").value == "full"
                                             : !is_newtonian || is_spun || has_interface;
  const bool is_rough = options.has("roughness");
  if (is_rough) add_wall_law(context, options, term);
  if (is_rough || options.text("walls").value == "free_slip" || std::ranges::none_of(term.from, is_solid))
    drop_solids(term);
  // A scheme with no kernel mirrors nothing.
  if (!context.support) term.aliases["no_slip_velocity"] = "velocity";
  if (!is_newtonian || is_turbulent || is_full || is_rough) {
    Term gradient = gradient_for(context, term);
    // The shear across a boundary layer that is not resolved makes no eddies of a spacing's size.
    if (is_turbulent) drop_solids(gradient);
    context.add_term(std::move(gradient));
  }
  if (is_newtonian && !is_turbulent) term.passes[0].before = {"i.apparent_viscosity += kinematic"};
  if (context.definitions.contains("viscous_width")) narrow_kernel(term);
  if (is_full) add_transposed_stress(context, term);
  auto stage = std::make_unique<Viscosity>(context, term);
  context.add_term(std::move(term));
  return stage;
}

}  // namespace

void add_viscosity(Registry& registry) {
  StageType type = term_stage(embedded::viscosity_yaml);
  type.parameters.insert(
      type.parameters.begin() + 1,
      {.name = "walls",
       .type = ParameterType::text,
       .doc = "Whether the fluid sticks to walls and bodies, or feels no friction from them.",
       .default_value = yaml("no_slip"),
       .choices = {"no_slip", "free_slip"}});
  type.parameters.insert(type.parameters.begin() + 2,
                         {.name = "stress",
                          .type = ParameterType::text,
                          .doc = "`laplacian` is right where the viscosity is even, but also brakes rigid "
                                 "rotation at a free surface or "
                                 "on a spinning solid. `full` does not, and takes a second pass. Default: "
                                 "`full` if the fluid has a "
                                 "`flow_index` or a `yield_stress`, or if under `flow` a solid can turn, or "
                                 "there are several fluids or a surface tension, and otherwise `laplacian`.",
                          .optional = true,
                          .choices = {"laplacian", "full"}});
  type.parameters.insert(
      type.parameters.begin() + 3,
      {.name = "roughness",
       .doc = "Nikuradse's, of the walls and bodies. It turns on a wall law and the eddies that it causes; 0 "
              "is a smooth wall. It may be a formula of the place.",
       .unit = "m",
       .optional = true,
       .min = 0,
       .varies = true});
  type.make = make_viscosity;
  registry.add(std::move(type));
}

}  // namespace sphagnum
