#pragma once
// What `+=`, `min=` and `max=` gather over neighbours.
#include "formula/number.hpp"
#include "fusion.hpp"
#include "term_scope.hpp"

namespace sphagnum {

formula::Operation operation_of(Action action);
double identity_of(Action action, formula::Kind kind);
/// Carries a change out on the value of its field.
void apply_change(const TermScope::Change& change, formula::Value& value);

/// What `value` would lack if a kernel's loops over `source` found no neighbours. So a force that a term
/// gathers in scratch, and applies in `after`, counts too.
formula::Number share_of(const FusedKernel& kernel, const Group& source, formula::Number value);

}  // namespace sphagnum
