#include "handover.hpp"

#include <sphagnum/algorithm.hpp>
#include <sphagnum/elementwise.hpp>
#include <sphagnum/support/vectors.hpp>

#include "algorithm/rows.hpp"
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

/// The rows that this rank has of some particles, and their places in the list.
struct OwnRows {
  OwnRows(const Context& context, const Changes& changes, std::span<const std::uint32_t> indices) {
    for (std::size_t place = 0; place < indices.size(); ++place) {
      const Relative& particle = changes.particles[indices[place]];
      if (particle.rank != context.ranks.index()) continue;
      rows.push_back(particle.row);
      places.push_back(place);
    }
  }

  std::vector<std::uint32_t> rows;
  std::vector<std::size_t> places;
};

void write_slots_and_masses(const Side& side, Group& group, const Changes& changes) {
  std::vector<std::int32_t> slots(group.size());
  for (const Relative& particle : changes.particles) {
    if (particle.rank == side.context.ranks.index()) slots[particle.row] = particle.slot;
  }
  group.field(side.slot).edit().write(slots);
  if (changes.reweighed.empty()) return;
  const OwnRows own(side.context, changes, changes.reweighed);
  std::vector<double> masses = group.field("mass").read();
  for (std::size_t k = 0; k < own.rows.size(); ++k)
    masses[own.rows[k]] = changes.particles[changes.reweighed[own.places[k]]].mass;
  group.field("mass").write(masses);
}

/// Unlike copy_particles, it keeps rates and scratch, so that a step can follow with no evaluation.
void copy_across(const Side& side, const Group& source, const Changes& changes, Group& target) {
  if (changes.crossing.empty()) return;
  const OwnRows own(side.context, changes, changes.crossing);
  std::vector<std::pair<const Field*, Field*>> copies;
  for (Field* field : target.fields()) {
    const std::string& name = field->name();
    const Field* original = source.find(name == "acceleration" && &target == &side.fluid ? "guard_acceleration" : name);
    if (original == nullptr || field == &target.id() || (name.starts_with('_') && name != side.slot) ||
        (field->uniform() && field->uniform() == original->uniform()))
      continue;
    field->edit();
    copies.emplace_back(original, field);
  }
  const std::size_t first = target.size();
  const std::size_t first_id = target.next_id();
  resize_keeping_fills(target, first + own.rows.size());
  target.next_id() = first_id + changes.crossing.size();
  std::vector<double> ids;
  for (const std::size_t place : own.places) ids.push_back(static_cast<double>(first_id + place));
  target.id().edit().write_converted(ids, first);
  std::vector<RowMove> moves;
  moves.reserve(copies.size());
  for (const auto& [original, field] : copies) moves.push_back({&original->values(), &field->edit()});
  const Array rows(target.device(), own.rows);
  move_rows(moves, &rows, first);
}

void add_newcomers(const Side& side, const Changes& changes) {
  if (changes.newcomers.empty()) return;
  const World& world = side.context.world;
  std::vector<double> positions;
  std::vector<double> masses;
  std::vector<double> slots;
  for (const auto& [position, mass, slot, rank] : changes.newcomers) {
    if (rank != side.context.ranks.index()) continue;
    for (std::size_t axis = 0; axis < world.axes(); ++axis) {
      const double period = world.period(axis);
      const double turns = period > 0 ? std::floor((position[axis] - world.periodic.min[axis]) / period) : 0;
      positions.push_back(position[axis] - turns * period - world.origin[axis]);
    }
    masses.push_back(mass);
    slots.push_back(slot);
  }
  Group& guards = side.guards;
  const std::size_t first = guards.size();
  guards.field("mass").edit();
  resize_keeping_fills(guards, first + masses.size());
  guards.position().edit().write_converted(positions, first);
  guards.field("mass").edit().write_converted(masses, first);
  guards.field(side.slot).edit().write_converted(slots, first);
}

void drop_leavers(const Side& side, Group& group, const Changes& changes) {
  std::vector<bool> leaves(group.size());
  for (const auto* list : {&changes.crossing, &changes.removed}) {
    for (const std::uint32_t row : OwnRows(side.context, changes, *list).rows) leaves[row] = true;
  }
  std::vector<std::uint32_t> kept;
  kept.reserve(group.size());
  for (std::uint32_t row = 0; row < group.size(); ++row) {
    if (!leaves[row]) kept.push_back(row);
  }
  if (kept.size() < group.size()) group.select(Array(group.device(), kept));
}

}  // namespace

std::string parent_slot_name(const Group& fluid) { return slot_prefix + ("as a parent of " + fluid.name()); }
std::string child_slot_name(const Group& fluid) { return slot_prefix + ("as a child of " + fluid.name()); }

std::vector<Relative> read_relatives(const Side& side, const Group& group, const Zones& zones, std::size_t level,
                                     double least_depth, double greatest_depth) {
  const World& world = side.context.world;
  std::vector<Relative> own;
  if (group.size() > 0) {
    const Array& all_slots = group.field(side.slot).values();
    const Array found = least_depth >= greatest_depth
                            ? compact(all_slots)
                            : compact(elementwise("slot > 0 || (depth > least && depth < greatest)",
                                                  {{"slot", all_slots},
                                                   {"depth", zones.depths_of(level, group.position().values())},
                                                   {"least", least_depth},
                                                   {"greatest", greatest_depth}}));
    const std::vector<std::uint32_t> rows = found.read<std::uint32_t>();
    const std::vector<double> positions = gather(group.position().values(), found).read_converted();
    const std::vector<double> masses = gather(group.field("mass").values(), found).read_converted();
    const std::vector<std::int32_t> ids = gather(group.id().values(), found).read<std::int32_t>();
    const std::vector<std::int32_t> slots = gather(all_slots, found).read<std::int32_t>();
    const double jitter = &group == &side.fluid ? jitter_size * *world.spacing : 0;
    own.reserve(rows.size());
    for (std::size_t k = 0; k < rows.size(); ++k) {
      Vector position = world.origin + jitter * jitter_of(ids[k], world.axes());
      for (std::size_t axis = 0; axis < world.axes(); ++axis) position[axis] += positions[k * world.axes() + axis];
      own.push_back({position, masses[k], ids[k], slots[k], rows[k],
                     static_cast<std::uint32_t>(side.context.ranks.index())});
    }
  }
  return side.context.ranks.join(std::move(own));
}

void apply_changes(const Side& side, const Changes& of_fluid, const Changes& of_guards) {
  write_slots_and_masses(side, side.fluid, of_fluid);
  write_slots_and_masses(side, side.guards, of_guards);
  // Guards come and go without end, and nothing reads their ids.
  side.guards.next_id() = 0;
  copy_across(side, side.guards, of_guards, side.fluid);
  copy_across(side, side.fluid, of_fluid, side.guards);
  add_newcomers(side, of_guards);
  drop_leavers(side, side.fluid, of_fluid);
  drop_leavers(side, side.guards, of_guards);
}

}  // namespace sphagnum
