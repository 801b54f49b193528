#pragma once
// What the stages `gradient`, `grid` and `probe` ask of the fields that they are given.
#include <sphagnum/group.hpp>
#include <sphagnum/options.hpp>

namespace sphagnum {

/// The field of that name, which all the groups must have alike. Integers pass for reals.
const FieldDeclaration& shared_field(const Groups& groups, const Text& name);

/// The real fields that all the groups have, other than their positions and scratch.
std::vector<Text> usual_fields(const Groups& groups, const Location& where);

/// The names of a table's columns for a field, such as `velocity_x` and `velocity_y`.
std::vector<std::string> columns_of(const FieldDeclaration& field, int dimensions);

/// A vector for a number, and a matrix for a vector. Any other field is refused.
FieldType gradient_type(const FieldDeclaration& field, const Location& where);

}  // namespace sphagnum
