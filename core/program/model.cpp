#include "model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <sphagnum/internal/group_notes.hpp>

namespace sphagnum {

Group& Model::group(const Text& name) const {
  const auto found = std::ranges::find(groups, name.value, &Group::name);
  if (found != groups.end()) return **found;
  std::vector<std::string> names;
  std::ranges::transform(groups, std::back_inserter(names), &Group::name);
  throw InputError(name.where,
                   fmt::format("there is no group '{}'; {}", name.value, suggestion(name.value, names)));
}

Groups Model::select(const std::vector<Text>& names) const {
  std::vector<std::string> valid = materials;
  std::ranges::transform(groups, std::back_inserter(valid), &Group::name);
  for (const Text& name : names) {
    if (std::ranges::count(valid, name.value) > 0) continue;
    throw InputError(name.where, fmt::format("there is no group or kind '{}'; {}", name.value,
                                             suggestion(name.value, valid)));
  }
  Groups chosen;
  std::ranges::copy_if(groups, std::back_inserter(chosen), [&](const Group* group) {
    return std::ranges::any_of(names, [&](const Text& name) {
      return name.value == group->name() || name.value == group->material ||
             name.value == name_of(group->kind()) ||
             (name.value == "wall" && group->kind() == GroupKind::deformable);
    });
  });
  return chosen;
}

Groups Model::select(const Options& options) const {
  if (options.has("groups")) return select(options.names("groups"));
  for (const GroupKind kind : {GroupKind::fluid, GroupKind::deformable}) {
    if (Groups chosen = of_kind(kind); !chosen.empty()) return chosen;
  }
  return groups;
}

Groups Model::of_kind(GroupKind kind) const {
  Groups chosen;
  std::ranges::copy_if(groups, std::back_inserter(chosen),
                       [&](const Group* group) { return group->kind() == kind; });
  return chosen;
}

Group& Model::add_stand_in(const Group& original, const std::string& name) {
  Group& group = *owned_groups.emplace_back(
      std::make_unique<Group>(device, name, original.kind(), original.dimensions(), original.real()));
  group.rest_density = original.rest_density;
  group.material = original.material;
  group.properties = original.properties;
  originals[&group] = &original;
  return group;
}

const Group& Model::original_of(const Group& group) const {
  return originals.contains(&group) ? *originals.at(&group) : group;
}

Relation& Model::relation() {
  if (!shared_relation) shared_relation = make_relation(true);
  return *shared_relation;
}

FrozenPairs& Model::frozen(const PairSearch::Pairs& pairs) {
  std::unique_ptr<FrozenPairs>& known = frozen_pairs[FrozenPairs::key_of(pairs)];
  if (!known) known = make_frozen_pairs(pairs);
  return *known;
}

int Model::lanes() const {
  if (!device.uses_vectors()) return 1;
  const int width = device.info().vector_width / (world.real == Scalar::float64 ? 2 : 1);
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(std::clamp(width, 4, 16))));
}

std::string Model::describe_particle(const Group& group, std::size_t index) const {
  const auto position = visit_scalar(world.real, [&](auto zero) {
    const auto row = group.position().values().read<decltype(zero)>(index, 1);
    std::vector<double> absolute(row.begin(), row.end());
    for (std::size_t axis = 0; axis < absolute.size(); ++axis) absolute[axis] += world.origin.at(axis);
    return absolute;
  });
  return fmt::format("particle {} of '{}' at ({:.7g})", group.id().values().read<std::int32_t>(index, 1)[0],
                     group.name(), fmt::join(position, ", "));
}

Term::Value Model::parameter(const Term& term, const std::string& name) const {
  const Term::Value& given = term.parameters.at(name);
  const auto changed = changed_parameters.find({term.role.stage_key, name});
  return changed == changed_parameters.end() ? given : Term::Value{given.type, changed->second};
}

const Term* Model::giver_of_function(const Group& group, const std::string& name) const {
  const auto own = functions.find(&original_of(group));
  if (own != functions.end() && own->second.contains(name)) return own->second.at(name).get();
  // Terms see a solid as the fluid that it displaces.
  const Groups fluids = of_kind(GroupKind::fluid);
  return is_solid(group.kind()) && !fluids.empty() ? giver_of_function(*fluids[0], name) : nullptr;
}

}  // namespace sphagnum
