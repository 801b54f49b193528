#pragma once
// A scene's motions may have changed since its state was saved. `places` has where each had put its solid.
#include "solid.hpp"

namespace sphagnum {

/// Saves the place of a solid that has a motion. On restoring, one that has lost its motion gets another,
/// which holds it there.
void keep_place(const Context& context, Solid& solid, const State& places);

/// Refuses a motion that does not go on from the solid's place, once its particles are restored. Returns
/// whether it has gained or lost its motion, and so must be placed anew.
bool resume_motion(const Context& context, Solid& solid, const State& places);

}  // namespace sphagnum
