#include "loads.hpp"

#include <sphagnum/internal/launching.hpp>
#include <sphagnum/internal/levels.hpp>
#include <sphagnum/solid_mover.hpp>
#include <utility>

#include "many_bodies.hpp"

namespace sphagnum {
namespace {

/// The particles of one row. It decides the order of the sums, and so is not tuned.
std::size_t chunk_of(const LoadSource& source) {
  return std::max<std::size_t>(source.group->device().uses_vectors() ? 2048 : 256,
                               source.group->size() / 1024 + 1);
}
std::size_t rows_of(const LoadSource& source) {
  return (source.group->size() + chunk_of(source) - 1) / chunk_of(source);
}

}  // namespace

std::vector<LoadSource> reactions_on(const Context& context, const Solid& solid) {
  const std::size_t index = solid.frame;
  std::vector<LoadSource> sources;
  for (const Group* group : context.groups) {
    if (const Field* forces = group->find(reaction_field_name(*solid.group)))
      sources.push_back({group, forces, 1, index});
  }
  const Field* seepage = solid.is_body() ? solid.group->find("seepage_force") : nullptr;
  // Each level has the whole body, and the one at its centre speaks for all.
  if (seepage != nullptr &&
      (scene_of(context) == nullptr || owns_place(context, context.solids().pose(*solid.group).center)))
    sources.push_back({solid.group, seepage, 1, index});
  return sources;
}

std::vector<LoadSource> clamps_on(const Context& context, const Solid& body) {
  std::vector<LoadSource> sources;
  for (const Group* group : context.of_kind(GroupKind::deformable)) {
    const Options& keys = *notes_on(context, *group).keys;
    if (keys.has("clamp_to") && keys.text("clamp_to").value == body.group->name())
      sources.push_back({group, &group->field("clamp_force"), 1, body.frame});
  }
  return sources;
}

std::optional<LoadSource> pushes_on(const Solid& body) {
  const Field* applied = body.group->find(applied_acceleration_name);
  if (applied == nullptr) return {};
  return LoadSource{body.group, applied, body.inertia.mass / static_cast<double>(body.group->total()),
                    body.frame};
}

std::size_t load_rows(const std::vector<LoadSource>& sources) {
  std::size_t rows = 0;
  for (const LoadSource& source : sources) rows += rows_of(source);
  return rows;
}

void queue_loads(const RigidKernels& kernels, const std::vector<LoadSource>& sources, const Array& frames,
                 const Array& rows, Contacts::Search search) {
  static const SlotNames slot_names{"part", "groups", "scale", "forces", "positions"};
  std::size_t row = 0;
  for (std::size_t first = 0; first < sources.size() || search.jobs > 0; first += kernels.source_slots) {
    auto [groups, arguments] = std::exchange(search, {});
    if (arguments.empty()) arguments = Contacts::no_search().arguments;
    arguments.insert(arguments.end(),
                     {{"job_count", groups}, {"frames", frames}, {"period", kernels.period}, {"rows", rows}});
    for (std::size_t slot = 0; slot < kernels.source_slots; ++slot) {
      const std::vector<std::string>& names = slot_names[slot];
      if (first + slot >= sources.size()) {
        for (std::size_t k = 0; k < names.size(); ++k)
          arguments.push_back(k < 3 ? Argument(names[k], 0) : optional_array(names[k], nullptr));
        continue;
      }
      const LoadSource& source = sources[first + slot];
      arguments.emplace_back(names[0],
                             whole_numbers({source.group->size(), chunk_of(source), source.index, row}));
      arguments.emplace_back(names[1], whole_numbers({groups, groups + rows_of(source)}));
      arguments.emplace_back(names[2], source.scale);
      arguments.emplace_back(names[3], source.forces->values());
      arguments.emplace_back(names[4], source.group->position().values());
      groups += rows_of(source);
      row += rows_of(source);
    }
    kernels.sum_loads.launch(groups * kernels.group_size, kernels.group_size, arguments);
  }
}

void add_loads(const RigidKernels& kernels, const Context& context, const std::vector<LoadSource>& sources,
               const Array& frames, Load& load) {
  const Array rows(context.device, context.world.real, load_rows(sources), 8);
  queue_loads(kernels, sources, frames, rows, Contacts::no_search());
  const std::vector<double> values = context.ranks.join(rows.read_converted());
  for (std::size_t first = 0; first < values.size(); first += 8) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      load.force.at(axis) += values[first + axis];
      load.torque.at(axis) += values[first + 4 + axis];
    }
  }
}

void queue_loads_of_many(const RigidKernels& kernels, const Solid& solid, const Array& frames,
                         const Array& rows, std::size_t first_row) {
  const Group& group = *solid.group;
  const std::optional<LoadSource> pushes = pushes_on(solid);
  const Field* shared = group.find(shared_force_name);
  const Field* seepage = group.find("seepage_force");
  const auto values_of = [](const Field* field) { return field != nullptr ? &field->values() : nullptr; };
  kernels.launch_in_runs(*kernels.list_loads, group.size(),
                         {{"frames", frames},
                          {"period", kernels.period},
                          {"first_body", solid.frame},
                          {"count", group.size()},
                          {"numbers", group.field(body_number_name).values()},
                          {"ids", group.id().values()},
                          {"positions", group.position().values()},
                          {"scales", std::vector{shared != nullptr ? 1.0 : 0, seepage != nullptr ? 1.0 : 0,
                                                 pushes ? pushes->scale : 0}},
                          optional_array("forces0", values_of(shared)),
                          optional_array("forces1", values_of(seepage)),
                          optional_array("forces2", values_of(pushes ? pushes->forces : nullptr)),
                          optional_array("couples", values_of(group.find(shared_couple_name))),
                          {"rows", rows},
                          {"first_row", first_row}});
}

}  // namespace sphagnum
