#include <sphagnum/support/fittings.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sphagnum/support/vectors.hpp>

namespace sphagnum {

Parameter numbered_name_parameter(const std::string& stage) {
  return {.name = "name",
          .type = ParameterType::text,
          .doc = fmt::format("The table's name. Default: `{0}`, then `{0}_2` and so on.", stage),
          .optional = true};
}

std::string claim_table(Context& context, const Options& options, const std::string& stage) {
  std::string name = options.has("name") ? options.text("name").value : stage;
  for (int number = 2; !options.has("name") && context.output.claims().contains(name + ".csv"); ++number)
    name = fmt::format("{}_{}", stage, number);
  context.output.claim(name + ".csv", options.where("name"));
  return name;
}

Group& single_solid(const Context& context, const Text& name) {
  Group& group = context.group(name);
  if (group.kind() != GroupKind::wall && group.kind() != GroupKind::body)
    throw InputError(name.where, fmt::format("'{}' is of the kind '{}'; name a wall or a body", group.name(),
                                             name_of(group.kind())));
  context.solids().refuse_many(group, name.where);
  return group;
}

void warn_if_far(const Context& context, const Group& solid, const Vector& point, double share,
                 const Location& where, const std::string& remedy) {
  const World& world = context.world;
  const Vector place = context.solids().pose(solid).moved(point) - world.origin;
  double distance = std::numeric_limits<double>::infinity();
  Box box = Box::none();
  for (const Vector& particle : solid.position().read_vectors()) {
    distance = std::min(distance, length(world.separation(place, particle)));
    widen(box, particle);
  }
  if (box.is_empty() || distance <= std::max(share * length(box.max - box.min), 3 * *world.spacing)) return;
  context.log(LogLevel::warning, fmt::format("{}: ({:.9g}) lies {:.3g} m from '{}'; {}", where.text(),
                                             fmt::join(std::span(point).first(world.axes()), ", "), distance,
                                             solid.name(), remedy));
}

}  // namespace sphagnum
