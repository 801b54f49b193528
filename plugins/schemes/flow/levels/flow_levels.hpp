#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// In a refined scene, refuses fluids that need phases.yaml. On a level, gives the fluids their guards.
void prepare_for_levels(Context& context, bool has_phases, const Location& where);

}  // namespace sphagnum
