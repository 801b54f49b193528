#pragma once
#include <sphagnum/support/review.hpp>

namespace sphagnum {

/// The greatest speed that the initial state and the walls' motions give anything, as seen from the walls
/// that carry the fluids. A speed that all have in common compresses nothing. `positions` are those of the
/// `solids`.
Speed greatest_relative_speed(Context& context, const Groups& fluids, const Groups& solids,
                              std::span<const std::vector<Vector>> positions);

}  // namespace sphagnum
