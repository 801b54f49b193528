#include "waves.hpp"

#include <sphagnum/support/vectors.hpp>
#include "built_in_plugins.hpp"

namespace sphagnum {

Parameter direction_parameter(const std::string& doc) {
  return {.name = "direction", .type = ParameterType::vector, .doc = doc + " Default: +x.", .optional = true};
}

Vector read_direction(const Options& options) {
  const Vector direction = options.has("direction") ? options.vector("direction") : Vector{1, 0, 0};
  if (length(direction) == 0)
    throw InputError(options.where("direction"),
                     "'direction' must not be zero; point it as the waves travel");
  return 1 / length(direction) * direction;
}

void add_waves(Registry& registry) {
  registry.add(wave_maker_stage());
  registry.add(absorber_stage());
}

}  // namespace sphagnum
