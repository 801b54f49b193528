// Fields of the flow that are computed only for those who ask.
#include <algorithm>

#include "embedded/plugins/physics/flow_gradient.yaml.hpp"
#include "embedded/plugins/physics/free_surface.yaml.hpp"
#include "terms.hpp"

namespace sphagnum {
namespace {

/// A stage that the scene lists has its results written to files unasked.
bool is_listed(const Options& options) { return !options.where().file.empty(); }

std::unique_ptr<Stage> make_flow_gradient(Context& context, const Options& options) {
  Term term = analysis_term(context, options, embedded::flow_gradient_yaml);
  // Mirroring would cost a pass in every step.
  term.aliases["no_slip_velocity"] = "velocity";
  const auto derive = [&](const std::string& name, FieldType type, const std::string& formula) {
    // The scene may have a field of its own by that name.
    if (std::ranges::any_of(term.groups, [&](const Group* group) { return group->find(name); })) return;
    term.fields.push_back({.name = name,
                           .type = type,
                           .unit = "1/s",
                           .role = FieldRole::scratch,
                           .output = is_listed(options)});
    term.passes[0].after.value += "\ni." + name + " = " + formula;
  };
  term.passes[0].after.value +=
      "\nlet spin = i.flow_gradient - transpose(i.flow_gradient)"
      "\nlet strain = i.flow_gradient + transpose(i.flow_gradient)";
  const bool is_flat = context.world.dimensions == 2;
  derive("vorticity", is_flat ? FieldType::real : FieldType::vector,
         is_flat ? "spin.y.x" : "vector(spin.z.y, spin.x.z, spin.y.x)");
  derive("shear_rate", FieldType::real, "sqrt(trace(strain * strain) / 2)");
  return std::make_unique<TermAnalysis>(context, std::move(term));
}

std::unique_ptr<Stage> make_free_surface(Context& context, const Options& options) {
  Term term = analysis_term(context, options, embedded::free_surface_yaml);
  term.fields[0].output = is_listed(options);
  return std::make_unique<TermAnalysis>(context, std::move(term));
}

}  // namespace

void add_flow_fields(Registry& registry) {
  const auto add = [&](Source file, decltype(StageType::make) make, std::vector<std::string> supplies) {
    StageType type = term_stage(file);
    type.make = std::move(make);
    type.phase = Phase::analysis;
    type.supplies = std::move(supplies);
    registry.add(std::move(type));
  };
  add(embedded::flow_gradient_yaml, make_flow_gradient, {"flow_gradient", "shear_rate", "vorticity"});
  add(embedded::free_surface_yaml, make_free_surface, {"free_surface"});
}

}  // namespace sphagnum
