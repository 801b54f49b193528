#pragma once
#include <sphagnum/evaluation.hpp>

namespace sphagnum {

/// Adds velocity Verlet to a plan, for every field of `group` that has a rate, and for its position if it
/// `moves`. The rates are evaluated once a step, at a state predicted with the last ones, and the trapezoidal
/// rule corrects that state.
void add_verlet(EvaluationPlan& plan, Group& group, bool moves);

}  // namespace sphagnum
