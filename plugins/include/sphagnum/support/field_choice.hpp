#pragma once
// What the stages `gradient`, `grid` and `probe` ask of the fields that they are given.
#include <sphagnum/formula.hpp>
#include <sphagnum/group.hpp>

namespace sphagnum {

/// The field of that name, which all the groups must have alike. Integers pass for reals.
const FieldDeclaration& shared_field(const Groups& groups, const Text& name);

/// The real fields that all the groups have, other than their positions and scratch.
std::vector<Text> usual_fields(const Groups& groups, const Location& where);

/// A vector for a number, and a matrix for a vector. Any other field is refused.
FieldType gradient_type(const FieldDeclaration& field, const Location& where);

}  // namespace sphagnum
