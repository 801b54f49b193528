#pragma once
// A wall that jumps lands inside the fluid, with no velocity that would have pushed the fluid away.
#include "solid.hpp"

namespace sphagnum {

/// Refuses a wall whose motion jumps during the run.
void refuse_jumps(const Context& context, const Solid& wall);

/// Shortens the next step until a wall moves no more than half a spacing from `now`, its present pose about
/// its centre. It also refuses a jump there and back that was too brief for `refuse_jumps` to see.
double follow_motion(const Context& context, const Solid& wall, const Pose& now, double longest);

}  // namespace sphagnum
