#include "particle_access.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/internal/group_notes.hpp>

#include "adapters/solid_transform.hpp"
#include "particles/initial_values.hpp"
#include "particles/resize.hpp"

namespace sphagnum {
namespace {

template <class... Values>
[[noreturn]] void refuse_call(fmt::format_string<Values...> format, Values&&... values) {
  throw InputError({}, fmt::format(format, std::forward<Values>(values)...));
}

std::size_t width_of(const Field& field) { return static_cast<std::size_t>(field.components()); }

bool can_hold(const Field& field, double value) {
  if (field.scalar() == Scalar::float32) return std::abs(value) <= std::numeric_limits<float>::max();
  return is_real(field.scalar()) ? std::isfinite(value)
                                 : value == std::floor(value) && std::abs(value) < 0x1p31;
}

/// What a scheme's compensated sum still owes to a field. A new value is owed nothing.
Field* remainder_in(const Group& group, const Field& field) { return group.find(remainder_name(field)); }

}  // namespace

ParticleAccess::ParticleAccess(Context& context, const StageList& stages)
    : context_(context), stages_(stages) {
  for (const Group* group : context.groups) {
    for (const Field* field : group->fields()) {
      if (field->uniform()) nurseries_[group].defaults[field->name()] = *field->uniform();
    }
  }
}

Field& ParticleAccess::field(const Group& group, const std::string& name) {
  if (name.starts_with('_')) refuse_call("the group '{}' has no field '{}'", group.name(), name);
  return group.field(name);
}

const ParticleAccess::Directory& ParticleAccess::directory(const Group& group) {
  Directory& found = directories_[&group];
  if (!group.ranks.any(!found.made || group.reordered_since(*found.made))) return found;
  const std::vector<std::int32_t> ids = group.ranks.join(group.id().values().read<std::int32_t>());
  found.first = group.ranks.sum_before(group.size());
  found.indices.resize(ids.size());
  std::iota(found.indices.begin(), found.indices.end(), 0);
  std::ranges::stable_sort(found.indices, {}, [&](std::uint32_t index) { return ids[index]; });
  found.ids.resize(ids.size());
  std::ranges::transform(found.indices, found.ids.begin(), [&](std::uint32_t index) { return ids[index]; });
  found.made = group.mark();
  return found;
}

std::vector<std::uint32_t> ParticleAccess::indices_of(const Group& group, const std::vector<Id>* ids,
                                                      bool may_repeat) {
  const Directory& known = directory(group);
  if (ids == nullptr) return known.indices;
  std::vector<std::uint32_t> indices;
  indices.reserve(ids->size());
  std::vector<bool> is_named(known.ids.size());
  for (const Id id : *ids) {
    const auto found = std::ranges::lower_bound(known.ids, id);
    if (found == known.ids.end() || *found != id)
      refuse_call("the group '{}' has no particle with the id {}", group.name(), id);
    const std::uint32_t index = known.indices[static_cast<std::size_t>(found - known.ids.begin())];
    if (is_named[index] && !may_repeat) refuse_call("the id {} of '{}' is given twice", id, group.name());
    is_named[index] = true;
    indices.push_back(index);
  }
  return indices;
}

double ParticleAccess::offset_of(const Group& group, const Field& field, std::size_t component) const {
  return &field == &group.position() ? context_.world.origin.at(component) : 0;
}

void ParticleAccess::check_loose(const Group& group) const {
  if (is_elastic(group)) {
    refuse_call(
        "'{}' is elastic, and keeps the neighbours that it started with, so its particles cannot be moved, "
        "added or removed one by one; set their 'velocity'",
        group.name());
  }
  if (group.kind() != GroupKind::wall && !context_.solids().moves(group)) return;
  refuse_call("'{}' is rigid, so its particles cannot be moved, added or removed one by one; set its motion",
              group.name());
}

void ParticleAccess::check_writable(const Group& group, const Field& field) const {
  if (&field == &group.id())
    refuse_call("'id' is permanent and read-only; keep your number in a field of your own");
  if (&field == &group.position() || follows_rigid_motion(context_, group, field)) check_loose(group);
  if (!stages_.derives(field)) return;
  refuse_call(
      "the '{}' of '{}' is derived anew in each step, and so is read-only; write what it follows from, or "
      "add a term",
      field.name(), group.name());
}

std::vector<double> ParticleAccess::checked_rows(const Group& group, const Field& field, std::size_t count,
                                                 const std::vector<double>& values) const {
  const World& world = context_.world;
  const std::size_t width = width_of(field);
  if (values.size() != count * width && values.size() != width) {
    refuse_call("the '{}' of {} particles of '{}' takes {} numbers, or {} for all alike, but there are {}",
                field.name(), count, group.name(), count * width, width, values.size());
  }
  std::vector<double> rows(count * width);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    double& value = rows[k] = values[k % values.size()];
    if (!can_hold(field, value)) {
      refuse_call("the '{}' of '{}' must be {}, but row {} has {}", field.name(), group.name(),
                  is_real(field.scalar()) ? "finite" : "a whole number below 2^31", k / width, value);
    }
    if (value <= 0 && field.declaration().is_positive) {
      refuse_call("the '{}' of '{}' must be above zero, but row {} has {}", field.name(), group.name(),
                  k / width, value);
    }
    if (&field != &group.position()) continue;
    const std::size_t axis = k % width;
    if (const double period = world.period(axis); period > 0) {
      value -= period * std::floor((value - world.periodic.min.at(axis)) / period);
    } else if (world.domain && (value < world.domain->min.at(axis) || value > world.domain->max.at(axis))) {
      refuse_call("row {} would put a particle of '{}' outside the scene's 'domain', at {} = {}", k / width,
                  group.name(), axis_names(3)[axis], value);
    }
  }
  return rows;
}

std::vector<double> ParticleAccess::read(const Group& group, const Field& field, const std::vector<Id>* ids) {
  const std::vector<std::uint32_t> indices = indices_of(group, ids, true);
  const std::vector<double> stored = group.ranks.join(field.read());
  const std::size_t width = width_of(field);
  std::vector<double> rows(indices.size() * width);
  for (std::size_t part = 0; part < width; ++part) {
    const double offset = offset_of(group, field, part);
    for (std::size_t row = 0; row < indices.size(); ++row) {
      const double value = stored[indices[row] * width + part];
      // Adding zero would take the sign from -0.
      rows[row * width + part] = offset == 0 ? value : value + offset;
    }
  }
  return rows;
}

bool ParticleAccess::write(Group& group, Field& field, const std::vector<Id>* ids,
                           const std::vector<double>& values) {
  check_writable(group, field);
  const std::vector<std::uint32_t> indices = indices_of(group, ids, false);
  const std::vector<double> rows = checked_rows(group, field, indices.size(), values);
  const std::size_t width = width_of(field);
  std::vector<double> stored = field.read();
  Field* remainder = remainder_in(group, field);
  std::vector<double> owed = remainder != nullptr ? remainder->read() : std::vector<double>(stored.size());
  const std::size_t first = directories_.at(&group).first;
  bool has_changed = false;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (indices[k / width] < first || indices[k / width] >= first + group.size()) continue;
    const std::size_t at = (indices[k / width] - first) * width + k % width;
    const double offset = offset_of(group, field, k % width);
    if (rows[k] == stored[at] + offset) continue;
    stored[at] = rows[k] - offset;
    owed[at] = 0;
    has_changed = true;
  }
  if (!group.ranks.any(has_changed)) return false;
  // Never as a uniform field, for which each new value would compile the kernels again.
  field.write(stored);
  if (remainder != nullptr) remainder->write(owed);
  return true;
}

Array& ParticleAccess::lend_to_write(Group& group, Field& field) const {
  check_writable(group, field);
  if (Field* remainder = remainder_in(group, field)) remainder->edit().zero();
  return field.edit();
}

ParticleAccess::Nursery& ParticleAccess::nursery_of(const Group& group) {
  Nursery& nursery = nurseries_[&group];
  if (nursery.start) return nursery;
  nursery.newcomers = &model_of(context_).add_stand_in(group, group.name());
  for (const Field* field : group.fields()) {
    FieldDeclaration declaration = field->declaration();
    declaration.rate.clear();
    nursery.newcomers->declare(declaration);
  }
  nursery.start = start_of_newcomers(model_of(context_), group, *nursery.newcomers);
  return nursery;
}

std::vector<Id> ParticleAccess::add(Group& group, const std::vector<double>& positions,
                                    const std::map<std::string, std::vector<double>>& values) {
  check_loose(group);
  const World& world = context_.world;
  if (positions.size() % world.axes() != 0)
    refuse_call("{} numbers do not make whole positions of {}", positions.size(), world.axes());
  const std::size_t count = positions.size() / world.axes();
  std::vector<double> places = checked_rows(group, group.position(), count, positions);
  std::map<std::string, std::vector<double>> given;
  for (const auto& [name, numbers] : values) {
    if (name == "position") refuse_call("the positions of new particles are an argument of their own");
    check_writable(group, field(group, name));
    given[name] = checked_rows(group, field(group, name), count, numbers);
  }
  if (count == 0) return {};

  Nursery& nursery = nursery_of(group);
  Group& newcomers = *nursery.newcomers;
  newcomers.resize(0);
  for (const auto& [name, row] : nursery.defaults) newcomers.field(name).fill(row);
  resize_keeping_fills(newcomers, count);
  set_initial_fields(world, newcomers, context_.internals().initial.at(&group), places);
  for (std::size_t k = 0; k < places.size(); ++k) places[k] -= world.origin.at(k % world.axes());
  newcomers.position().write(places);
  // The terms' `start` sees the given values, but does not overrule them.
  for (const auto& [name, rows] : given) newcomers.field(name).write(rows);
  nursery.start->run(context_.time, 0);
  for (const auto& [name, rows] : given) newcomers.field(name).write(rows);

  std::vector<Id> ids(count);
  std::iota(ids.begin(), ids.end(), group.next_id());
  copy_particles(newcomers, part_of_sequence(group.device(), count, group.ranks), group);
  return ids;
}

void ParticleAccess::remove(Group& group, const std::vector<Id>& ids) {
  check_loose(group);
  const std::size_t first = directory(group).first;
  std::vector<bool> goes(directory(group).ids.size());
  for (const std::uint32_t index : indices_of(group, &ids, false)) goes[index] = true;
  std::vector<std::uint32_t> kept;
  for (std::uint32_t index = 0; index < group.size(); ++index) {
    if (!goes[first + index]) kept.push_back(index);
  }
  if (!ids.empty()) group.select(Array(group.device(), kept));
}

}  // namespace sphagnum
