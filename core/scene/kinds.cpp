// What each kind of group has before any stage adds to it.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "adapters/internals.hpp"
#include "population.hpp"

namespace sphagnum {
namespace {

void declare_matter(Group& group) {
  const bool is_fluid = group.kind() == GroupKind::fluid;
  group.declare(
      {.name = "velocity", .type = FieldType::vector, .unit = "m/s", .rate = is_fluid ? "acceleration" : ""});
  group.declare({.name = "acceleration",
                 .type = FieldType::vector,
                 .unit = "m/s2",
                 .role = is_fluid ? FieldRole::rate : FieldRole::state});
  group.declare({.name = "mass", .unit = "kg"});
  group.declare({.name = "density", .unit = "kg/m3", .rate = is_fluid ? "density_rate" : ""})
      .fill({group.rest_density.value_or(0)});
  group.declare({.name = "pressure", .unit = "Pa"});
  if (is_fluid) group.declare({.name = "density_rate", .unit = "kg/m3/s", .role = FieldRole::rate});
  group.declare(
      {.name = "no_slip_velocity", .type = FieldType::vector, .unit = "m/s", .role = FieldRole::scratch});
}

}  // namespace

void create_groups(Context& context, const Scene& scene) {
  const World& world = context.world;
  context.internals().solids = scene.registry.make_solids(context);
  const auto first_fluid = std::ranges::find(scene.groups, GroupKind::fluid, &GroupDescription::kind);
  for (const GroupDescription& description : scene.groups) {
    Group& group = *context.internals().groups.emplace_back(std::make_unique<Group>(
        context.device, description.name.value, description.kind, world.dimensions, world.real));
    context.groups.push_back(&group);
    group.where = description.name.where;
    group.rest_density = description.density;
    context.internals().solids->describe(group, description.keys);
    if (group.kind() == GroupKind::points) continue;
    if (!world.spacing) {
      throw InputError(
          description.name.where,
          fmt::format("the {} '{}' needs the scene's 'spacing', which gives its particles their volume",
                      name_of(group.kind()), group.name()));
    }
    // Terms see a body as the fluid that it displaces.
    if ((!group.rest_density || group.kind() == GroupKind::body) && first_fluid != scene.groups.end())
      group.rest_density = first_fluid->density;
    declare_matter(group);
    group.field("mass").fill({group.rest_density.value_or(0) * std::pow(*world.spacing, world.dimensions)});
  }
}

}  // namespace sphagnum
