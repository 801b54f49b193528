#include <algorithm>
#include <sphagnum/kernel.hpp>

#include "embedded/kernels/core/particles/copy_rows.cl.hpp"
#include "field_roles.hpp"
#include "resize.hpp"

namespace sphagnum {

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
