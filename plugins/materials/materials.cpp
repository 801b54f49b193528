// The kinds of group that every scene can use, and the fields that each has before any stage adds to it.
#include <fmt/format.h>

#include <cmath>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/scene_format.hpp>

#include "built_in_plugins.hpp"
#include "deformable_materials.hpp"
#include "embedded/plugins/materials/tait.yaml.hpp"

namespace sphagnum {
namespace {

void declare_points(Context& /*context*/, Group& group, const Options& keys) {
  for (const char* key : {"sound_speed", "exponent"}) {
    if (!keys.has(key)) continue;
    throw InputError(keys.where(key),
                     fmt::format("'{}' is only for a group of the kind 'fluid'; leave it out, or change the "
                                 "kind of '{}'",
                                 key, group.name()));
  }
  if (keys.has("density")) group.rest_density = keys.real("density");
}

void declare_fluid(Context& context, Group& group, const Options& keys) {
  if (!keys.has("density"))
    throw InputError(
        group.where,
        fmt::format("the fluid '{}' needs the key 'density', such as 1000 for water", group.name()));
  group.rest_density = keys.real("density");
  declare_matter(context, group);
  if (!keys.has("sound_speed") && !keys.has("exponent")) return;
  const auto given = [&](const char* key) {
    return keys.has(key) ? std::optional(keys.real(key)) : std::nullopt;
  };
  notes_on(context, group).own_state = {given("sound_speed"), given("exponent"),
                                        keys.where(keys.has("sound_speed") ? "sound_speed" : "exponent")};
}

void declare_solid(Context& context, Group& group, const Options& keys) {
  declare_points(context, group, keys);
  const Groups fluids = context.of_kind(GroupKind::fluid);
  // Terms see a body as the fluid that it displaces.
  if ((!group.rest_density || group.kind() == GroupKind::body) && !fluids.empty())
    group.rest_density = fluids[0]->rest_density;
  declare_matter(context, group);
}

}  // namespace

void declare_matter(const Context& context, Group& group) {
  const World& world = context.world;
  if (!world.spacing) {
    throw InputError(
        group.where,
        fmt::format("the {} '{}' needs the scene's 'spacing', which gives its particles their volume",
                    group.material, group.name()));
  }
  const bool is_fluid = group.kind() == GroupKind::fluid;
  const double density = group.rest_density.value_or(0);
  group.declare(
      {.name = "velocity", .type = FieldType::vector, .unit = "m/s", .rate = is_fluid ? "acceleration" : ""});
  group.declare({.name = "acceleration",
                 .type = FieldType::vector,
                 .unit = "m/s2",
                 .role = is_fluid ? FieldRole::rate : FieldRole::state});
  group.declare({.name = "mass", .unit = "kg", .is_positive = true})
      .fill(
          {density * std::pow(notes_on(context, group).spacing.value_or(*world.spacing), world.dimensions)});
  group
      .declare(
          {.name = "density", .unit = "kg/m3", .rate = is_fluid ? "density_rate" : "", .is_positive = true})
      .fill({density});
  group.declare({.name = "pressure", .unit = "Pa"});
  if (is_fluid) group.declare({.name = "density_rate", .unit = "kg/m3/s", .role = FieldRole::rate});
  group.declare(
      {.name = "no_slip_velocity", .type = FieldType::vector, .unit = "m/s", .role = FieldRole::scratch});
}

void add_materials(Registry& registry) {
  // All take the same keys, so that one which is meant for another kind is refused with its remedy.
  const std::vector<Parameter> keys = group_parameters();
  registry.add(MaterialType{"fluid", GroupKind::fluid, keys, declare_fluid, embedded::tait_yaml});
  registry.add(MaterialType{"wall", GroupKind::wall, keys, declare_solid});
  registry.add(MaterialType{"body", GroupKind::body, keys, declare_solid});
  registry.add(MaterialType{"points", GroupKind::points, keys, declare_points});
  add_deformable_materials(registry);
}

}  // namespace sphagnum
