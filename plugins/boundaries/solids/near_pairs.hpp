#pragma once
#include "solid.hpp"

namespace sphagnum {

using IndexPair = std::array<std::uint32_t, 2>;

/// The pairs of bodies whose particles may be within `gap` of each other, with the lower index first and in
/// rising order. `centers` are where the bodies are now.
std::vector<IndexPair> near_pairs(const World& world, std::span<const Member> bodies,
                                  std::span<const Vector> centers, double gap);

/// A body that starts inside another solid has no way out. `is_exempt` tells which pairs never touch.
void refuse_overlaps(const Context& context, std::span<const Member> bodies,
                     std::span<const Solid* const> walls,
                     const std::function<bool(const IndexPair&)>& is_exempt);

}  // namespace sphagnum
