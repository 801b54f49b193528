#include <fmt/format.h>

#include <sphagnum/options.hpp>

namespace sphagnum {

Parameter groups_parameter(const std::string& default_groups) {
  return {.name = "groups",
          .type = ParameterType::names,
          .doc = fmt::format("The groups that it acts on, by name or kind. Default: {}.", default_groups),
          .optional = true};
}

Parameter from_parameter(const std::string& default_groups) {
  return {.name = "from",
          .type = ParameterType::names,
          .doc = fmt::format("The groups whose particles count as neighbours. Default: {}.", default_groups),
          .optional = true};
}

Parameter radius_parameter(const std::string& default_radius) {
  return {.name = "radius",
          .doc = fmt::format("How far neighbours count. Default: {}.", default_radius),
          .unit = "m",
          .optional = true,
          .positive = true};
}

Parameter every_parameter() {
  return {.name = "every",
          .type = ParameterType::interval,
          .doc = "The time between outputs, or `step`. Default: only the start and the end.",
          .unit = "s",
          .optional = true};
}

}  // namespace sphagnum
