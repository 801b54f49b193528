#pragma once
#include <sphagnum/world.hpp>

namespace sphagnum {

struct ThinPart {
  Vector place;
  double thickness;
};

/// A sheet of `wall` that is thinner than the support, though any of the `solids` may back it. Posts, edges
/// and small patches do not count.
std::optional<ThinPart> find_thin_part(const World& world, double support, std::span<const Vector> wall,
                                       std::span<const std::vector<Vector>> solids);

}  // namespace sphagnum
