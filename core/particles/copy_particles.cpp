#include <fmt/format.h>

#include <algorithm>

#include "algorithm/group.hpp"
#include "algorithm/rows.hpp"
#include "field_roles.hpp"
#include "resize.hpp"

namespace sphagnum {

void copy_particles(const Group& source, const Array& indices, Group& target,
                    std::span<const std::size_t> places) {
  expect_indices(indices, "copy_particles: the indices");
  const std::size_t added = target.ranks.sum(indices.size());
  if (added == 0) return;
  const bool was_empty = target.total() == 0;
  const std::size_t first = target.size();
  std::vector<std::pair<const Field*, Field*>> copies;
  for (Field* field : target.fields()) {
    const Field* original = source.find(field->name());
    if (original == nullptr || field == &target.id() || starts_afresh(*field) ||
        field->name().starts_with("_record") || field->name().starts_with(frozen_prefix) ||
        field->name().starts_with(slot_prefix))
      continue;
    // A field that is the same for all stays a constant in kernels for as long as it can.
    if (was_empty && field->uniform() && original->uniform()) field->fill(*original->uniform());
    if (field->uniform() && field->uniform() == original->uniform()) continue;
    if (original->scalar() != field->scalar() || original->components() != field->components()) {
      throw Error(fmt::format("the field '{}' has another type in '{}' than in '{}', and cannot be copied",
                              field->name(), source.name(), target.name()));
    }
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
  std::vector<RowMove> moves;
  moves.reserve(copies.size());
  for (const auto& [original, field] : copies) moves.push_back({&original->values(), &field->edit()});
  move_rows(moves, &indices, first);
}

}  // namespace sphagnum
