#include <fmt/format.h>

#include <sphagnum/internal/scheme_variant.hpp>

#include "adapters/internals.hpp"
#include "population.hpp"
#include "program/declarations.hpp"

namespace sphagnum {
namespace {

void give_properties(Model& model, const Setting& given, Group& group) {
  std::vector<Parameter> keys;
  for (const Text& name : given.keys) {
    check_member_name(name, "property");
    keys.push_back({.name = name.value});
    model.unread_properties.emplace(name.value, name.where);
    if (group.find(name.value) == nullptr) continue;
    throw InputError(name.where, fmt::format("'{}' is a field of this group; set it under 'initial', or give "
                                             "the property another name",
                                             name.value));
  }
  const Options options(given, keys, model.world.constants, "'properties'");
  for (const Parameter& key : keys) group.properties[key.name] = options.real(key.name);
}

}  // namespace

void create_groups(Context& context, const Scene& scene) {
  Context::Internals& internals = context.internals();
  Model& model = internals.model;
  internals.solids = scene.registry.make_solids(context);
  for (const GroupDescription& description : scene.groups) {
    Group& group = *model.owned_groups.emplace_back(std::make_unique<Group>(
        model.device, description.name.value, description.kind, model.world.dimensions, model.world.real));
    model.groups.push_back(&group);
    group.where = description.name.where;
    group.material = description.material->name;
    GroupNotes& notes = notes_on(context, group);
    notes.keys = &description.keys;
    // An estimate of the run's time may have coarsened the scene.
    if (is_elastic(group) && description.keys.has("spacing") && scene.world.spacing)
      notes.spacing = description.keys.real("spacing") * (*model.world.spacing / *scene.world.spacing);
    for (const auto& shape : description.fill)
      internals.listed_shapes[shape.type->name].push_back(&shape.options);
  }
  // A solid takes what it lacks from the fluids.
  for (const bool is_fluid : {true, false}) {
    for (std::size_t k = 0; k < scene.groups.size(); ++k) {
      const MaterialType& material = *scene.groups[k].material;
      if ((material.kind == GroupKind::fluid) != is_fluid) continue;
      if (material.declare) material.declare(context, *model.groups[k], scene.groups[k].keys);
      if (const Options& keys = scene.groups[k].keys; keys.has("properties"))
        give_properties(model, keys.setting("properties"), *model.groups[k]);
      if (material.functions) give_functions(context, *model.groups[k], *material.functions);
    }
  }
  for (std::size_t k = 0; k < scene.groups.size(); ++k)
    internals.solids->describe(*model.groups[k], scene.groups[k].keys);
}

}  // namespace sphagnum
