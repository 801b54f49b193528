#include <fmt/format.h>

#include <algorithm>

#include <sphagnum/open_boundary.hpp>

#include "internals.hpp"
#include "particles/initial_values.hpp"
#include "particles/resize.hpp"

namespace sphagnum {

OpenBoundary::OpenBoundary(Context& context, std::string name) : context_(context), name_(std::move(name)) {
  context.internals().open_boundaries[name_] = this;
}

bool Context::is_opening(const Vector& position) const {
  return std::ranges::any_of(internals_->open_boundaries,
                             [&](const auto& entry) { return entry.second->covers(position); });
}

std::vector<const OpenBoundary*> open_boundaries_of(const Context& context) {
  std::vector<const OpenBoundary*> boundaries;
  for (const auto& entry : context.internals().open_boundaries) boundaries.push_back(entry.second);
  return boundaries;
}

Buffer& OpenBoundary::add_buffer(Group& fluid) {
  Context::Internals& internals = context_.internals();
  const std::string name = fmt::format("{} beyond {}", fluid.name(), name_);
  const auto add_group = [&]() -> Group& {
    Group& group = internals.model.add_stand_in(fluid, name);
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
  if (!state.start) state.start = start_of_newcomers(model_of(context), buffer.fluid, group);
  state.start->run(context.time, 0);
  return group;
}

}  // namespace sphagnum
