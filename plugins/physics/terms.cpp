// Plugins that are a term file, and next to nothing else.
#include "terms.hpp"
#include "built_in_plugins.hpp"
#include "embedded/plugins/physics/artificial_viscosity.yaml.hpp"
#include "embedded/plugins/physics/body_force.yaml.hpp"
#include "embedded/plugins/physics/density_diffusion.yaml.hpp"

namespace sphagnum {
namespace {

std::unique_ptr<Stage> make_body_force(Context& context, const Options& options) {
  const auto is_default = [&](const char* key) {
    return options.where(key).file == embedded::body_force_yaml.name;
  };
  if (is_default("acceleration") && is_default("potential")) {
    throw InputError(
        options.where(),
        "the stage 'body_force' needs the key 'acceleration' or 'potential', as in '{potential: x^2 / 2}'");
  }
  Term term = analysis_term(context, options, embedded::body_force_yaml);
  if (!options.has("groups")) {
    // A scene with no fluid would otherwise push its walls and its sensors too.
    std::erase_if(term.groups, [](const Group* group) {
      const Field* acceleration = group->find("acceleration");
      return acceleration == nullptr || acceleration->declaration().role != FieldRole::rate;
    });
    if (term.groups.empty())
      throw InputError(options.where(), "no group here can be accelerated; add a scheme such as integrate");
  }
  // Only a scheme that needs the force apart from the others has a field for it.
  Term apart = term;
  apart.aliases["acceleration"] = "body_acceleration";
  std::erase_if(apart.groups, [](const Group* group) { return group->find("body_acceleration") == nullptr; });
  context.add_term(std::move(term));
  if (!apart.groups.empty()) context.add_term(std::move(apart));
  auto stage = std::make_unique<Stage>();
  stage->adjustable_parameters = {"acceleration"};
  return stage;
}

}  // namespace

void add_terms(Registry& registry) {
  for (const Source file : {embedded::artificial_viscosity_yaml, embedded::density_diffusion_yaml})
    registry.add(term_stage(file));
  StageType body_force = term_stage(embedded::body_force_yaml);
  std::erase_if(body_force.parameters,
                [](const Parameter& key) { return key.name == "from" || key.name == "radius"; });
  body_force.make = make_body_force;
  registry.add(std::move(body_force));
  for (const auto add : {add_flow_fields, add_shifting, add_viscosity}) add(registry);
}

}  // namespace sphagnum
