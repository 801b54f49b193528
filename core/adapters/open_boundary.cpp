#include <fmt/format.h>

#include <algorithm>

#include <sphagnum/kernel.hpp>
#include <sphagnum/open_boundary.hpp>

#include "embedded/kernels/core/particles/copy_rows.cl.hpp"
#include "internals.hpp"
#include "scene/population.hpp"

namespace sphagnum {

OpenBoundary::OpenBoundary(Context& context, std::string name) : context_(context), name_(std::move(name)) {
  context.internals().open_boundaries[name_] = this;
}

bool Context::is_opening(const Vector& position) const {
  return std::ranges::any_of(internals_->open_boundaries,
                             [&](const auto& entry) { return entry.second->covers(position); });
}

Buffer& OpenBoundary::add_buffer(Group& fluid) {
  Context::Internals& internals = context_.internals();
  const std::string name = fmt::format("{} beyond {}", fluid.name(), name_);
  const auto add_group = [&]() -> Group& {
    Group& group = *internals.groups.emplace_back(
        std::make_unique<Group>(fluid.device(), name, fluid.kind(), fluid.dimensions(), fluid.real()));
    group.rest_density = fluid.rest_density;
    group.declare(fluid.field("mass").declaration());
    return group;
  };
  Buffer& buffer = internals.buffers.try_emplace(name, BufferState{{fluid, add_group()}, add_group()})
                       .first->second.buffer;
  buffer.particles.ranks = context_.ranks;
  return buffer;
}

Group& OpenBoundary::make_newcomers(const Buffer& buffer, std::span<const Vector> positions) {
  return make_newcomers_for(context_, context_.internals().buffers.at(buffer.particles.name()), positions);
}

Group& make_newcomers_for(Context& context, BufferState& state, std::span<const Vector> positions) {
  const World& world = context.world;
  const Buffer& buffer = state.buffer;
  Group& group = state.newcomers;
  group.resize(0);
  for (const auto& [field, row] : state.defaults) field->fill(row);
  resize_keeping_fills(group, positions.size());
  group.position().write_vectors(positions);
  std::vector<double> places;
  for (const Vector& position : positions) {
    for (std::size_t axis = 0; axis < world.axes(); ++axis)
      places.push_back(position[axis] + world.origin.at(axis));
  }
  set_initial_fields(world, group, context.internals().initial.at(&buffer.fluid), places);
  if (!state.start) {
    state.start =
        std::make_unique<FusedEvaluation>(context, Purpose::start, EvaluationPlan{.stage = "start"});
    state.start->check_newcomers(buffer.fluid, group);
  }
  state.start->run(context.time, 0);
  return group;
}

void copy_particles(const Group& source, const Array& indices, Group& target,
                    std::span<const std::size_t> places) {
  const std::size_t added = target.ranks.sum(indices.size());
  if (added == 0) return;
  const bool was_empty = target.total() == 0;
  const std::size_t first = target.size();
  std::vector<std::pair<const Field*, Field*>> copies;
  for (Field* field : target.fields()) {
    const Field* original = source.find(field->name());
    if (original == nullptr || field == &target.id() || starts_afresh(*field) ||
        field->name().starts_with("_record"))
      continue;
    // A field that is the same for all stays a constant in kernels for as long as it can.
    if (was_empty && field->uniform() && original->uniform()) field->fill(*original->uniform());
    if (field->uniform() && field->uniform() == original->uniform()) continue;
    field->edit();
    copies.emplace_back(original, field);
  }
  const std::size_t first_id = target.next_id();
  target.next_id() += target.ranks.sum_before(indices.size());
  resize_keeping_fills(target, first + indices.size());
  target.next_id() = first_id + added;
  std::vector<double> ids(places.size());
  std::ranges::transform(places, ids.begin(),
                         [&](std::size_t place) { return static_cast<double>(first_id + place); });
  target.id().edit().write_converted(ids, first);
  for (const auto& [original, field] : copies) {
    Kernel(target.device(), {embedded::copy_rows_cl}, "copy_rows", {{"SCALAR", name_of(field->scalar())}})
        .launch(indices.size(), {{"size", indices.size()},
                                 {"width", field->components()},
                                 {"source", original->values()},
                                 {"indices", indices},
                                 {"first", first},
                                 {"target", field->edit()}});
  }
}

}  // namespace sphagnum
