#pragma once
#include <sphagnum/context.hpp>

#include "runtime/stretch.hpp"

namespace sphagnum {

/// Has the SolidMover place walls and bodies before each evaluation and step them after each step, and
/// gathers the forces on them.
std::shared_ptr<Transform> solid_transform(const Context& context);

/// Whether the mover sets this field, as it does the position of a solid that moves.
bool follows_rigid_motion(const Context& context, const Group& group, const Field& field);

/// Reactions come from the sums of fused loops, so a solid does not feel a native pass that pushes off it.
void warn_of_lost_reactions(const Context& context);

}  // namespace sphagnum
