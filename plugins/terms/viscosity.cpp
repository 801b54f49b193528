// Chooses the parts of viscosity.yaml that a fluid needs.
#include <fmt/core.h>

#include <algorithm>

#include "embedded/plugins/terms/transposed_stress.yaml.hpp"
#include "embedded/plugins/terms/viscosity.yaml.hpp"
#include "terms.hpp"

namespace sphagnum {
namespace {

void check_viscosity(const Context& context, const Options& options, const Term& term) {
  if ((options.real("flow_index") < 1 || options.real("yield_stress") > 0) &&
      options.real("regularization") == 0) {
    throw InputError(options.where(),
                     "a fluid that thins or yields would be infinitely viscous at rest; give it a "
                     "'regularization' in seconds, about 100 over the flow's greatest shear rate");
  }
  for (const Group* group : term.groups) {
    if (group->kind() != GroupKind::fluid) {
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

std::unique_ptr<Stage> make_viscosity(Context& context, const Options& options) {
  Term term = analysis_term(context, options, embedded::viscosity_yaml);
  check_viscosity(context, options, term);
  const auto is_solid = [](const Group* group) { return group->kind() != GroupKind::fluid; };
  if (options.text("walls").value == "free_slip") std::erase_if(term.from, is_solid);
  // The mirrored velocity and the shear rate each take a pass of their own, if a term so much as names them.
  if (std::ranges::none_of(term.from, is_solid)) term.aliases["no_slip_velocity"] = "velocity";
  const bool is_newtonian = options.real("flow_index") == 1 && options.real("yield_stress") == 0;
  if (is_newtonian && options.real("smagorinsky") == 0)
    term.passes[0].before = {"i.apparent_viscosity += kinematic"};
  if (options.has("stress") ? options.text("stress").value == "full" : !is_newtonian)
    term.passes[0].pair.value +=
        "\n" + context.read_term(embedded::transposed_stress_yaml).passes[0].pair.value;
  context.add_term(std::move(term));
  return std::make_unique<Stage>();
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
                                 "`flow_index` or a `yield_stress`, and otherwise `laplacian`.",
                          .optional = true,
                          .choices = {"laplacian", "full"}});
  type.make = make_viscosity;
  registry.add(std::move(type));
}

}  // namespace sphagnum
