#pragma once
#include <sphagnum/group.hpp>

namespace sphagnum {

/// Resizes a group. New particles get what the fields were filled with.
inline void resize_keeping_fills(Group& group, std::size_t size) {
  std::map<Field*, std::vector<double>> fills;
  for (Field* field : group.fields()) {
    if (!field->uniform()) continue;
    fills[field] = *field->uniform();
    field->fill(std::vector<double>(fills[field].size()));
  }
  group.resize(size);
  for (auto& [field, row] : fills) field->fill(std::move(row));
}

}  // namespace sphagnum
