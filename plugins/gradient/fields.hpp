#pragma once
// What the stages `gradient` and `grid` ask of the fields that they are given.
#include <sphagnum/formula.hpp>
#include <sphagnum/group.hpp>

namespace sphagnum {

/// The field of that name, which all the groups must have alike. Integers pass for reals.
const FieldDeclaration& shared_field(const Groups& groups, const Text& name);

/// A vector for a number, and a matrix for a vector. Any other field is refused.
FieldType gradient_type(const FieldDeclaration& field, const Location& where);

}  // namespace sphagnum
