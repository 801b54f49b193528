#pragma once
// What the core asks of a field, whatever it stands for.
#include <sphagnum/group.hpp>

namespace sphagnum {

inline bool starts_afresh(const Field& field) {
  return field.declaration().role == FieldRole::rate || field.declaration().role == FieldRole::scratch;
}

/// Whether its values are reals that belong to the particles' state or are a rate.
inline bool is_real_state(const Field& field) {
  return field.declaration().role <= FieldRole::rate && is_real(field.scalar());
}

/// Whether an infinity in this field means that the run has blown up. In others it may be meant.
inline bool must_be_finite(const Group& group, const Field& field) {
  return &field == &group.position() || field.declaration().role == FieldRole::rate ||
         !field.declaration().rate.empty();
}

/// How the names of the fields of frozen pairs begin. A copy of a particle is in no such pair.
constexpr const char* frozen_prefix = "_frozen ";

/// The same for the fields that tie a particle to a family on another level. A copy is in no family.
constexpr const char* slot_prefix = "_slot ";

/// The internal field that holds what a compensated sum still owes to another.
inline std::string remainder_name(const Field& field) { return "_remainder_" + field.name(); }

}  // namespace sphagnum
