#pragma once
#include <sphagnum/context.hpp>

#include "zones.hpp"

namespace sphagnum {

/// The rows of a group that lie in a level's zone, and not in the next one's.
Array rows_on_level(const Group& group, const Zones& zones, std::size_t level);

/// Replaces the particles of a scene's group by those of its levels: all of a fluid, and those of a solid
/// that lie where the level is. Scratch fields are zero, unless they are `wanted`.
void gather_group(Group& group, std::span<Context* const> levels, const Zones& zones,
                  const std::set<const Field*>& wanted);

}  // namespace sphagnum
