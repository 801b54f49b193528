#pragma once
// What the files of flow need to know of each fluid.
#include <sphagnum/context.hpp>

namespace sphagnum {

/// Sorts the fluids into liquids and gases, and gives each its equation of state. It returns whether the
/// scene needs phases.yaml, since it has a gas, a surface tension, or unlike liquids in a closed tank.
bool describe_fluids(Context& context, const Options& options);

/// Adds a limit on the step for each fluid that has an equation of state of its own.
void limit_step_by_own_states(Context& context, const Groups& fluids, const Location& where);

/// A gas whose equation of state a plugin has replaced keeps its true inertia, however stiff it is.
void respect_replaced_states(const Context& context, const Groups& fluids);

}  // namespace sphagnum
