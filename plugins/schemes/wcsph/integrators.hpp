#pragma once
// Each adds its updates for every field of `group` that has a rate, and for its position if it `moves`.
#include <sphagnum/evaluation.hpp>

namespace sphagnum {

/// Velocity Verlet. The rates are evaluated once a step, at a state predicted with the last ones, and the
/// trapezoidal rule corrects that state.
void add_verlet(EvaluationPlan& plan, Group& group, bool moves);

/// Position Verlet (Leimkuhler and Matthews 2015). Position and density go half a step with the rates at each
/// end; the velocity and all else go a whole step with the rates in the middle.
void add_symplectic(EvaluationPlan& middle, EvaluationPlan& end, Group& group, bool moves);

}  // namespace sphagnum
