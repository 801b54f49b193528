#include "level.hpp"

#include <fmt/format.h>

#include <sphagnum/elementwise.hpp>

#include "refinement/handover.hpp"
#include "scene/population.hpp"

namespace sphagnum {
namespace {

World world_of_level(World world, double spacing) {
  world.spacing = spacing;
  return world;
}

/// So that no two particles of a group have one id, whatever their levels.
void number_after(Group& coarser, Group& group) {
  const std::size_t first = coarser.next_id();
  if (group.size() > 0) {
    group.id().edit() =
        elementwise("id + first", {{"id", group.id().values()}, {"first", first}}, {.scalar = Scalar::int32});
  }
  group.next_id() += first;
}

}  // namespace

void declare_spacing(const Context& context) {
  for (Group* group : context.groups)
    group->declare({.name = "spacing", .unit = "m", .where = group->where}).fill({*context.world.spacing});
}

Level::Level(Nesting& nesting, const Scene& scene, const Zones& zones, std::size_t index)
    : context(
          nesting.scene.device, world_of_level(nesting.scene.world, zones.spacing(index)), scene.registry,
          [this, &nesting, index](LogLevel kind, const std::string& text) {
            if (!is_loading_) nesting.scene.log(kind, fmt::format("level {}: {}", index, text));
          },
          nesting.scene.ranks) {
  Context::Internals& internals = context.internals();
  internals.nesting = &nesting;
  internals.level = index;
  context.requested_fields = nesting.scene.requested_fields;
  if (index > 0) {
    internals.filled_part = {
        zones.bounds(index, depths::outer_walls),
        [&zones, index](const Vector& place) { return zones.depth(index, place) > depths::outer_walls; },
        zones.moves(index)};
  }
  create_groups(context, scene);
  declare_spacing(context);
  for (Group* fluid : context.of_kind(GroupKind::fluid)) {
    for (const std::string& name :
         {parent_slot_name(*fluid), child_slot_name(*fluid), std::string(guard_flag_name)})
      fluid->declare({.name = name, .type = FieldType::integer, .role = FieldRole::internal});
    for (const char* name : ceded_push_names) fluid->declare({.name = name, .role = FieldRole::internal});
  }
  stages.emplace(context, scene);
  pipeline.emplace(context, *stages);
  Population population = fill_shapes(context, scene);
  declare_initial_fields(context, scene, population);
  stages->prepare();
  populate(context, scene, std::move(population));
  for (Group* group : index > 0 ? context.groups : Groups{})
    number_after(coarser_level(context)->group({group->name()}), *group);
  stages->scheme().fit_to_scene();
  finish_loading(context);
  is_loading_ = false;
}

double Level::longest_step() const {
  return context.internals().solids->limit_step(stages->scheme().time_step());
}

}  // namespace sphagnum
