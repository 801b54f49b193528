#include "gathering.hpp"

#include <sphagnum/algorithm.hpp>
#include <sphagnum/elementwise.hpp>
#include <sphagnum/internal/guards.hpp>

#include "algorithm/rows.hpp"

namespace sphagnum {

Array rows_on_level(const Group& group, const Zones& zones, std::size_t level) {
  if (group.size() == 0) return sequence(group.device(), 0);
  const Array& positions = group.position().values();
  if (level == 0) return compact(elementwise("finer <= 0", {{"finer", zones.depths_of(1, positions)}}));
  const Array own = zones.depths_of(level, positions);
  if (level == zones.finest()) return compact(elementwise("own > 0", {{"own", own}}));
  return compact(
      elementwise("own > 0 && finer <= 0", {{"own", own}, {"finer", zones.depths_of(level + 1, positions)}}));
}

void gather_group(Group& group, std::span<Context* const> levels, const Zones& zones,
                  const std::set<const Field*>& wanted) {
  const Group& first = levels[0]->group({group.name()});
  std::vector<Field*> fields;
  for (Field* field : group.fields()) {
    const FieldRole role = field->declaration().role;
    const Field* original = first.find(field->name());
    const auto is_alike = [&](const Context* level) {
      return level->group({group.name()}).field(field->name()).uniform() == original->uniform();
    };
    field->fill(std::vector<double>(static_cast<std::size_t>(field->components())));
    if (original == nullptr || role == FieldRole::internal ||
        (role == FieldRole::scratch && !wanted.contains(field)))
      continue;
    if (!original->uniform() || !std::ranges::all_of(levels, is_alike)) fields.push_back(field);
  }
  group.resize(0);
  group.lost = 0;
  for (std::size_t level = 0; level < levels.size(); ++level) {
    Group& source = levels[level]->group({group.name()});
    const Array rows =
        group.kind() == GroupKind::fluid ? rows_without_guards(source) : rows_on_level(source, zones, level);
    const std::size_t begin = group.size();
    // They bring their own ids.
    group.next_id() = 0;
    group.resize(begin + rows.size());
    std::vector<RowMove> moves;
    moves.reserve(fields.size());
    for (Field* field : fields) moves.push_back({&source.field(field->name()).values(), &field->edit()});
    move_rows(moves, &rows, begin);
    group.lost += source.lost;
    group.next_id() = source.next_id();
  }
  for (Field* field : group.fields()) {
    const Field* original = first.find(field->name());
    if (original != nullptr && original->uniform() && std::ranges::count(fields, field) == 0)
      field->fill(*original->uniform());
  }
}

}  // namespace sphagnum
