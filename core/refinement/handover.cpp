#include "handover.hpp"

#include <sphagnum/internal/guards.hpp>
#include <sphagnum/support/vectors.hpp>

#include "particles/field_roles.hpp"
#include "particles/resize.hpp"

namespace sphagnum {
namespace {

/// In spacings.
constexpr double jitter_size = 2e-3;

/// A small offset that only an id decides. On a lattice, rounding would otherwise settle each tie, and ranks
/// would then disagree.
Vector jitter_of(std::int32_t id, std::size_t axes) {
  // The R3 sequence of Roberts (2018).
  constexpr Vector strides{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
  Vector jitter{};
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const double turns = id * strides.at(axis);
    jitter.at(axis) = turns - std::floor(turns) - 0.5;
  }
  return jitter;
}

/// Writes a value for each of some particles that this rank has.
template <class Value>
void write_some(const Side& side, const Changes& changes, std::span<const std::uint32_t> indices,
                const char* name, const Value& value_of) {
  if (indices.empty()) return;
  std::vector<std::uint32_t> rows;
  std::vector<double> values;
  for (const std::uint32_t index : indices) {
    const Relative& particle = changes.particles[index];
    if (particle.rank != side.context.ranks.index()) continue;
    rows.push_back(particle.row);
    values.push_back(value_of(particle));
  }
  Array& target = side.fluid.field(name).edit();
  Array source(target.device(), target.scalar(), values.size());
  source.write_converted(values);
  scatter(source, Array(target.device(), rows), target);
}

void write_slots(const Side& side, const Changes& changes) {
  std::vector<std::int32_t> slots(side.fluid.size());
  for (const Relative& particle : changes.particles) {
    if (particle.rank == side.context.ranks.index()) slots[particle.row] = particle.slot;
  }
  side.fluid.field(side.slot).edit().write(slots);
}

/// Their ids follow their order, whichever ranks they are on.
void add_newcomers(const Side& side, const Changes& changes) {
  if (changes.newcomers.empty()) return;
  const World& world = side.context.world;
  Group& fluid = side.fluid;
  const std::size_t first_id = fluid.next_id();
  std::map<std::string, std::vector<double>> values{
      {"id", {}}, {"position", {}}, {"mass", {}}, {side.slot, {}}, {guard_flag_name, {}}};
  std::vector<double>& ids = values["id"];
  std::vector<double>& positions = values["position"];
  std::vector<double>& masses = values["mass"];
  std::vector<double>& slots = values[side.slot];
  for (std::size_t k = 0; k < changes.newcomers.size(); ++k) {
    const auto& [position, mass, slot, rank] = changes.newcomers[k];
    if (rank != side.context.ranks.index()) continue;
    for (std::size_t axis = 0; axis < world.axes(); ++axis) {
      const double period = world.period(axis);
      const double turns = period > 0 ? std::floor((position[axis] - world.periodic.min[axis]) / period) : 0;
      positions.push_back(position[axis] - turns * period - world.origin[axis]);
    }
    ids.push_back(static_cast<double>(first_id + k));
    masses.push_back(mass);
    slots.push_back(slot);
  }
  values[guard_flag_name].assign(ids.size(), static_cast<double>(side.role));
  for (const auto& entry : values) fluid.field(entry.first).edit();
  const std::size_t first = fluid.size();
  resize_keeping_fills(fluid, first + ids.size());
  fluid.next_id() = first_id + changes.newcomers.size();
  for (const auto& [name, rows] : values) fluid.field(name).edit().write_converted(rows, first);
}

void drop_removed(const Side& side, const Changes& changes) {
  std::vector<bool> leaves(side.fluid.size());
  for (const std::uint32_t index : changes.removed) {
    const Relative& particle = changes.particles[index];
    if (particle.rank == side.context.ranks.index()) leaves[particle.row] = true;
  }
  std::vector<std::uint32_t> kept;
  kept.reserve(leaves.size());
  for (std::uint32_t row = 0; row < leaves.size(); ++row) {
    if (!leaves[row]) kept.push_back(row);
  }
  if (kept.size() < leaves.size()) side.fluid.select(Array(side.fluid.device(), kept));
}

}  // namespace

std::string parent_slot_name(const Group& fluid) { return slot_prefix + ("as a parent of " + fluid.name()); }
std::string child_slot_name(const Group& fluid) { return slot_prefix + ("as a child of " + fluid.name()); }

std::vector<Relative> read_relatives(const Side& side, const Zones& zones, std::size_t level,
                                     double least_depth, double greatest_depth) {
  const World& world = side.context.world;
  const Group& fluid = side.fluid;
  std::vector<Relative> own;
  if (fluid.size() > 0) {
    const Array found = compact(elementwise("slot > 0 || (depth > least && depth < greatest)",
                                            {{"slot", fluid.field(side.slot).values()},
                                             {"depth", zones.depths_of(level, fluid.position().values())},
                                             {"least", least_depth},
                                             {"greatest", greatest_depth}}));
    const auto of_found = [&](const std::string& name) { return gather(fluid.field(name).values(), found); };
    const std::vector<std::uint32_t> rows = found.read<std::uint32_t>();
    const std::vector<double> positions = of_found("position").read_converted();
    const std::vector<double> masses = of_found("mass").read_converted();
    const std::vector<std::int32_t> ids = of_found("id").read<std::int32_t>();
    const std::vector<std::int32_t> slots = of_found(side.slot).read<std::int32_t>();
    const std::vector<std::int32_t> flags = of_found(guard_flag_name).read<std::int32_t>();
    const auto rank = static_cast<std::uint32_t>(side.context.ranks.index());
    own.reserve(rows.size());
    for (std::size_t k = 0; k < rows.size(); ++k) {
      Vector position = world.origin + jitter_size * *world.spacing * jitter_of(ids[k], world.axes());
      for (std::size_t axis = 0; axis < world.axes(); ++axis)
        position[axis] += positions[k * world.axes() + axis];
      own.push_back(
          {position, masses[k], ids[k], slots[k], rows[k], rank, flags[k] == static_cast<int>(side.role)});
    }
  }
  return side.context.ranks.join(std::move(own));
}

void apply_changes(const Side& side, const Changes& changes) {
  write_slots(side, changes);
  write_some(side, changes, changes.reweighed, "mass",
             [](const Relative& particle) { return particle.mass; });
  write_some(side, changes, changes.crossing, guard_flag_name,
             [&](const Relative& particle) { return particle.is_guard ? 0 : static_cast<int>(side.role); });
  add_newcomers(side, changes);
  drop_removed(side, changes);
}

}  // namespace sphagnum
