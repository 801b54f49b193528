#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/group.hpp>

#include "algorithm/group.hpp"
#include "algorithm/rows.hpp"

namespace sphagnum {
namespace {

std::string describe(const FieldDeclaration& field) {
  std::string text = name_of(field.type);
  if (field.count != 1) text += fmt::format(" times {}", field.count);
  if (!field.unit.empty()) text += " in " + field.unit;
  if (!field.rate.empty()) text += " with the rate " + field.rate;
  if (field.role == FieldRole::rate) text += ", a rate";
  if (field.role == FieldRole::scratch) text += ", scratch";
  return text;
}

/// A unit or a rate that one declaration leaves out may be given by the other. A rate may be declared
/// again as a plain or scratch field, but a plain field, such as `mass`, never becomes a rate.
bool agree(const FieldDeclaration& first, const FieldDeclaration& second) {
  const auto compatible = [](const std::string& a, const std::string& b) {
    return a.empty() || b.empty() || a == b;
  };
  const bool restates_rate =
      first.role == FieldRole::rate && second.role != FieldRole::internal && second.rate.empty();
  // kg/m^3 is kg/m3.
  const auto plain = [](std::string unit) {
    std::erase_if(unit, [](char sign) { return sign == '^' || sign == ' '; });
    return unit;
  };
  return first.type == second.type && first.count == second.count &&
         (first.role == second.role || restates_rate) && compatible(plain(first.unit), plain(second.unit)) &&
         compatible(first.rate, second.rate);
}

}  // namespace

std::string name_of(GroupKind kind) {
  constexpr std::array names{"fluid", "wall", "body", "points", "deformable"};
  return names.at(static_cast<std::size_t>(kind));
}

Group::Group(Device device, std::string name, GroupKind kind, int dimensions, Scalar real)
    : material(name_of(kind)),
      device_(std::move(device)),
      name_(std::move(name)),
      kind_(kind),
      dimensions_(dimensions),
      real_(real) {
  declare({.name = "id", .type = FieldType::integer});
  declare({.name = "position", .type = FieldType::vector, .unit = "m"});
  id().edit();
  position().edit();
}

Field& Group::declare(const FieldDeclaration& declaration) {
  Field* known = find(declaration.name);
  if (known == nullptr) return *fields_.emplace_back(new Field(*this, declaration));
  FieldDeclaration& first = known->declaration_;
  if (!agree(first, declaration)) {
    throw InputError(
        declaration.where,
        fmt::format("the field '{}' is declared here as {}, but the group '{}' has it as {}{}; declare "
                    "it alike, or give it another name",
                    first.name, describe(declaration), name_, describe(first),
                    first.where.file.empty() ? "" : " (" + first.where.text() + ")"));
  }
  if (first.unit.empty()) first.unit = declaration.unit;
  if (first.rate.empty()) first.rate = declaration.rate;
  if (declaration.min) first.min = std::max(first.min.value_or(*declaration.min), *declaration.min);
  if (declaration.max) first.max = std::min(first.max.value_or(*declaration.max), *declaration.max);
  first.output = first.output || declaration.output;
  return *known;
}

Field* Group::find(std::string_view name) const {
  const auto found = std::ranges::find(fields_, name, &Field::name);
  return found == fields_.end() ? nullptr : found->get();
}

Field& Group::field(std::string_view name, const Location& named_at) const {
  if (Field* found = find(name)) return *found;
  std::vector<std::string> names;
  for (const auto& field : fields_) {
    if (field->declaration().role != FieldRole::internal) names.push_back(field->name());
  }
  throw InputError(named_at,
                   fmt::format("the group '{}' has no field '{}'; {}", name_, name, suggestion(name, names)));
}

std::vector<Field*> Group::fields() const {
  std::vector<Field*> all;
  std::ranges::transform(fields_, std::back_inserter(all), [](const auto& field) { return field.get(); });
  return all;
}

void Group::resize(std::size_t size) {
  if (size == size_) return;
  const std::size_t old_size = size_;
  const std::size_t added = size - std::min(size, old_size);
  if (added > std::numeric_limits<std::int32_t>::max() - next_id_) {
    throw Error(fmt::format("the group '{}' has used up its {} ids", name_,
                            std::numeric_limits<std::int32_t>::max()));
  }
  std::vector<RowMove> clearings;
  for (const auto& field : fields_) {
    if (field->uniform_ && (added == 0 || std::ranges::count(*field->uniform_, 0.0) == field->components())) {
      field->array_.reset();
    } else {
      field->edit().resize(size);
      clearings.push_back({nullptr, &*field->array_});
    }
  }
  move_rows(clearings, nullptr, size - added);
  size_ = size;
  mark_.order = ++orders_;
  std::vector<std::int32_t> ids(added);
  std::iota(ids.begin(), ids.end(), static_cast<std::int32_t>(next_id_));
  id().edit().write_bytes(size - added, std::as_bytes(std::span(ids)));
  next_id_ += added;
}

void Group::select(const Array& indices) {
  expect_indices(indices, "select: the indices");
  // Fields are gathered together to save launches, but large ones alone, since both copies are held at once.
  const std::size_t batch_bytes = std::size_t{1} << (device_.uses_vectors() ? 19U : 24U);
  // A small group gets room to grow, so that an opening's next particles need no copy of each field.
  const std::size_t capacity = indices.size() + std::min<std::size_t>(indices.size() / 2, 4096);
  std::vector<std::pair<Field*, Array>> batch;
  std::size_t bytes = 0;
  const auto gather_batch = [&] {
    std::vector<RowMove> moves;
    moves.reserve(batch.size());
    for (auto& [field, selected] : batch) moves.push_back({&*field->array_, &selected});
    move_rows(moves, &indices, 0);
    for (auto& [field, selected] : batch) field->array_ = std::move(selected);
    batch.clear();
    bytes = 0;
  };
  for (const auto& field : fields_) {
    if (field->uniform_) {
      if (indices.size() != size_) field->array_.reset();
      continue;
    }
    Array selected(device_, field->scalar(), capacity, field->components());
    selected.resize(indices.size());
    bytes += selected.size() * selected.row_bytes();
    batch.emplace_back(field.get(), std::move(selected));
    if (bytes >= batch_bytes) gather_batch();
  }
  gather_batch();
  size_ = indices.size();
  mark_.order = ++orders_;
}

void Group::sort_by(const Field& key) {
  if (is_real(key.scalar()) || key.components() != 1) {
    throw Error(
        fmt::format("the group '{}' cannot be sorted by '{}', which is not one integer", name_, key.name()));
  }
  Array keys = key.values().copy();
  select(sort_by_key(keys));
}

void Group::keeping_order(const std::function<void()>& work) {
  const Mark before = mark_;
  Field& home = declare({.name = "_home", .type = FieldType::integer, .role = FieldRole::internal});
  // The indices are unsigned, unlike other integer fields, and no one else reads them.
  home.uniform_.reset();
  home.array_ = sequence(device_, size_);
  work();
  Array homes = std::move(*home.array_);
  home.fill({0});
  if (reordered_since(before))
    select(sort_by_key(homes, std::max(static_cast<int>(std::bit_width(size_)), 1)));
  mark_.order = before.order;
}

void Group::keep(const State& state) {
  state.keep("size", size_);
  state.keep("next_id", next_id_);
  state.keep("lost", lost);
  state.keep("travel", mark_.travel);
  const State arrays = state.part("fields");
  const State rows = state.part("uniform");
  for (const auto& field : fields_) {
    const std::string& name = field->name();
    // Records last for one evaluation, and differ between devices.
    const bool has_array = state.is_restoring() ? arrays.has(name) : !field->uniform_;
    const bool is_unused = !state.is_restoring() && name.starts_with('_') && !has_array &&
                           std::ranges::count(*field->uniform_, 0.0) == field->components();
    if (name.starts_with("_record") || is_unused || (state.is_restoring() && !has_array && !rows.has(name))) {
      if (state.is_restoring())
        field->fill(std::vector<double>(static_cast<std::size_t>(field->components())));
      continue;
    }
    if (state.is_restoring()) field->array_.reset();
    if (state.is_restoring() && has_array)
      field->array_.emplace(device_, field->scalar(), 0, field->components());
    rows.keep(name, field->uniform_);
    if (has_array) arrays.keep(name, *field->array_);
    if (has_array ? field->array_->size() != size_ : std::ssize(*field->uniform_) != field->components())
      throw Error(fmt::format("the saved field '{}' does not fit the group '{}'", name, name_));
  }
  if (state.is_restoring()) mark_.order = ++orders_;
}

double Group::travel_since(const Mark& mark) const {
  if (mark.position_edits != mark_.position_edits) return std::numeric_limits<double>::infinity();
  return mark_.travel - mark.travel;
}

}  // namespace sphagnum
