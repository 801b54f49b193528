#pragma once
#include <sphagnum/group.hpp>

namespace sphagnum {

/// Declares the internal field that keeps what rounding took from `field`, and returns its name.
inline std::string remainder_of(Group& group, const Field& field) {
  return group
      .declare({.name = "_remainder_" + field.name(),
                .type = field.declaration().type,
                .role = FieldRole::internal})
      .name();
}

/// Statements that add a formula to a field by Kahan's sum, so that small steps are not lost on a large
/// value.
inline std::string compensated_addition(Group& group, const Field& field, const std::string& formula) {
  const std::string value = "i." + field.name();
  const std::string remainder = "i." + remainder_of(group, field);
  return "let change = " + remainder + " + " + formula + "\nlet next = " + value + " + change\n" + remainder +
         " = change - (next - " + value + ")\n" + value + " = next\n";
}

}  // namespace sphagnum
