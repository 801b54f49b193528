#include "paddle_site.hpp"

#include <algorithm>

#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/support/vectors.hpp>

namespace sphagnum {

PaddleSite::PaddleSite(const Context& context, const Group& paddle, const Vector& ahead)
    : world_(context.world), axes_{ahead, cross(world_.up(), ahead), world_.up()} {
  const double spacing = *world_.spacing;
  bounds = bounds_of(measures_of(paddle), paddle.ranks);
  std::vector<Vector> before;
  for (const Group* group : without_gases(context, context.groups)) {
    const bool is_wall = group->kind() == GroupKind::wall && group != &paddle;
    if (!is_wall && group->kind() != GroupKind::fluid) continue;
    for (const Vector& place : measures_of(*group)) {
      if (is_wall) {
        walls_.push_back(place);
      } else if (place[0] > bounds.max[0] && place[1] > bounds.min[1] && place[1] < bounds.max[1]) {
        before.push_back(place);
      }
    }
  }
  if (!context.ranks.any(!before.empty())) return;
  const double reach = bounds_of(before, context.ranks).min[0] + 2 * spacing;
  std::erase_if(before, [&](const Vector& place) { return place[0] > reach; });
  water = bounds_of(before, context.ranks);
}

Vector PaddleSite::point(const Vector& measures) const {
  return world_.origin + (measures[0] * axes_[0] + measures[1] * axes_[1] + measures[2] * axes_[2]);
}

bool PaddleSite::is_walled(const Vector& measures) const {
  // No point of a cell is farther from its particle than half its diagonal.
  const double reach = 0.51 * std::sqrt(world_.dimensions) * *world_.spacing;
  return std::ranges::any_of(walls_, [&](const Vector& wall) { return length(wall - measures) < reach; });
}

std::vector<Vector> PaddleSite::measures_of(const Group& group) const {
  std::vector<Vector> places = group.position().read_vectors();
  for (Vector& place : places) place = {dot(place, axes_[0]), dot(place, axes_[1]), dot(place, axes_[2])};
  return places;
}

Box PaddleSite::bounds_of(const std::vector<Vector>& measures, const Ranks& ranks) const {
  const double half = *world_.spacing / 2;
  Box box = Box::none();
  for (const Vector& at : measures)
    box.take_in({at - Vector{half, half, half}, at + Vector{half, half, half}});
  return box.merged(ranks);
}

}  // namespace sphagnum
