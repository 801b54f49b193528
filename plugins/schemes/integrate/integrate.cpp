// Schemes with no physics of their own. This adds what their files cannot say in formulas.
#include <cmath>
#include <sphagnum/program_scheme.hpp>
#include <sphagnum/support/hydrostatic.hpp>

#include "built_in_plugins.hpp"
#include "embedded/plugins/schemes/gravity.yaml.hpp"
#include "embedded/plugins/schemes/integrate/evaluate_once.yaml.hpp"
#include "embedded/plugins/schemes/integrate/integrate.yaml.hpp"
#include "embedded/plugins/support/smoothing_kernels/wendland.yaml.hpp"

namespace sphagnum {
namespace {

class PlainScheme : public ProgramScheme {
 public:
  PlainScheme(Context& context, const Options& options, const SchemeRecipe& recipe)
      : ProgramScheme(context, options, recipe), context_(context) {
    const std::optional<double>& spacing = context.world.spacing;
    for (Group* group : moved()) {
      if (group->kind() != GroupKind::points) continue;
      group->declare({.name = "mass", .unit = "kg", .where = options.where()})
          .fill({group->rest_density && spacing
                     ? *group->rest_density * std::pow(*spacing, group->dimensions())
                     : 1});
    }
  }

  /// With no equation of state, only the pressure shows the depth.
  void start() override {
    const Groups fluids = context_.of_kind(GroupKind::fluid);
    const std::vector<std::vector<double>> pressures = hydrostatic_pressures(context_.world, fluids);
    for (std::size_t k = 0; k < fluids.size(); ++k) {
      Field& pressure = fluids[k]->field("pressure");
      if (!context_.is_initialised(pressure) && !context_.is_initialised(fluids[k]->field("density")))
        pressure.write(pressures[k]);
    }
  }

 private:
  Context& context_;
};

}  // namespace

void add_integrate(Registry& registry) {
  registry.add(
      scheme_stage<PlainScheme>(embedded::integrate_yaml, {embedded::gravity_yaml, embedded::wendland_yaml}));
  registry.make_default_scheme =
      [type = scheme_stage<PlainScheme>(embedded::evaluate_once_yaml, {embedded::wendland_yaml})](
          Context& context) {
        return std::make_unique<PlainScheme>(
            context, Options({}, type.parameters, context.world.constants, type.name), *type.recipe);
      };
}

}  // namespace sphagnum
