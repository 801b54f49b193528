#include "territory.hpp"

#include <algorithm>
#include <cmath>

#include <sphagnum/support/vectors.hpp>

namespace sphagnum {

Territory::Territory(const Context& context, const Box& box, double distance)
    : world_(context.world), distance_(distance) {
  if (!context.ranks.is_split()) return;
  boxes_ = context.ranks.join(std::vector{box});
  boxes_.resize(context.ranks.index() + 1);
}

bool Territory::is_near(const Box& box, const Vector& place) const {
  if (box.is_empty()) return false;
  const Vector offset = world_.separation(place, 0.5 * (box.min + box.max));
  for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
    if (std::abs(offset[axis]) > (box.max[axis] - box.min[axis]) / 2 + distance_) return false;
  }
  return true;
}

bool Territory::holds(const Vector& place) const {
  const auto is_near_place = [&](const Box& box) { return is_near(box, place); };
  return boxes_.empty() ||
         (is_near_place(boxes_.back()) && std::none_of(boxes_.begin(), boxes_.end() - 1, is_near_place));
}

}  // namespace sphagnum
