#pragma once
#include <algorithm>
#include <sphagnum/context.hpp>

namespace sphagnum {

/// Fluids that a scheme does not move keep their velocity and density, unless a term derives them.
inline void hold_other_fluids(const Context& context, const Groups& moving) {
  for (Group* fluid : context.of_kind(GroupKind::fluid)) {
    if (std::ranges::count(moving, fluid) > 0) continue;
    fluid->field("velocity").drop_rate();
    fluid->field("density").drop_rate();
  }
}

}  // namespace sphagnum
