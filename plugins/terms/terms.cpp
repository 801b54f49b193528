// Plugins that are nothing but a term file.
#include "built_in/plugins.hpp"
#include "embedded/plugins/terms/artificial_viscosity.yaml.hpp"
#include "embedded/plugins/terms/density_diffusion.yaml.hpp"

namespace sphagnum {

void add_terms(Registry& registry) {
  for (const Source file : {embedded::artificial_viscosity_yaml, embedded::density_diffusion_yaml})
    registry.add(term_stage(file));
}

}  // namespace sphagnum
