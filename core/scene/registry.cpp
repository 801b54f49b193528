#include <fmt/format.h>

#include <sphagnum/registry.hpp>

namespace sphagnum {
namespace {

template <class Type>
void add_once(std::map<std::string, Type>& types, Type type) {
  const auto [first, is_new] = types.try_emplace(type.name, type);
  if (is_new) return;
  const Location& other = first->second.where;
  throw InputError(type.where, fmt::format("two plugins are named '{}'{}; rename one", type.name,
                                           other.file.empty() ? "" : ": the other is at " + other.text()));
}

}  // namespace

void Registry::add(StageType type) { add_once(stages, std::move(type)); }
void Registry::add(ShapeType type) { add_once(shapes, std::move(type)); }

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
