#include "near_pairs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <sphagnum/stage.hpp>

namespace sphagnum {
namespace {

/// Of those that are not periodic, the axis along which the points are spread most.
std::optional<std::size_t> sweeping_axis(const World& world, std::span<const Vector> points) {
  Box box = Box::none();
  for (const Vector& point : points) widen(box, point);
  const Vector size = box.max - box.min;
  std::optional<std::size_t> best;
  for (std::size_t axis = 0; axis < world.axes(); ++axis) {
    if (world.period(axis) == 0 && (!best || size[axis] > size[*best])) best = axis;
  }
  return best;
}

std::string title_of(const Member& body, std::span<const Member> all) {
  if (!body.solid->many) return fmt::format("'{}'", body.solid->group->name());
  return fmt::format("number {} of '{}'", &body - &all[body.solid->frame], body.solid->group->name());
}

}  // namespace

std::vector<IndexPair> near_pairs(const World& world, std::span<const Member> bodies,
                                  std::span<const Vector> centers, double gap) {
  // Sweep and prune: in the order of their lower ends along an axis, each meets only the next few.
  const std::optional<std::size_t> axis = sweeping_axis(world, centers);
  const auto reach = [&](std::size_t body) { return bodies[body].form->longest_arm + gap / 2; };
  std::vector<std::pair<double, std::uint32_t>> order(bodies.size());
  for (std::uint32_t body = 0; body < bodies.size(); ++body)
    order[body] = {axis ? centers[body][*axis] - reach(body) : 0, body};
  std::ranges::sort(order);
  std::vector<IndexPair> pairs;
  for (auto one = order.begin(); one != order.end(); ++one) {
    const std::uint32_t body = one->second;
    for (auto next = one + 1; next != order.end() && next->first <= one->first + 2 * reach(body); ++next) {
      const std::uint32_t other = next->second;
      if (squared_length(world.separation(centers[body], centers[other])) <
          std::pow(reach(body) + reach(other), 2))
        pairs.push_back({std::min(body, other), std::max(body, other)});
    }
  }
  std::ranges::sort(pairs);
  return pairs;
}

void refuse_overlaps(const Context& context, std::span<const Member> bodies,
                     std::span<const Solid* const> walls,
                     const std::function<bool(const IndexPair&)>& is_exempt) {
  const auto check = [&](const Member& body, const Solid& other, const Pose& other_pose,
                         const auto& other_title) {
    const auto inside = std::ranges::count_if(body.form->arms, [&](const Vector& arm) {
      return other.region->contains(other_pose.unmoved(body.start.center + body.start.turned(arm)));
    });
    if (inside == 0) return;
    throw InputError(
        body.solid->keys.where(),
        fmt::format("{} particles of the body {} lie inside {}; move it{}", inside, title_of(body, bodies),
                    other_title(), body.solid->many ? "" : ", or take one out of the other with 'cut'"));
  };
  std::vector<Vector> centers;
  std::ranges::transform(bodies, std::back_inserter(centers),
                         [](const Member& body) { return body.start.center; });
  for (const IndexPair& pair : near_pairs(context.world, bodies, centers, 2 * *context.world.spacing)) {
    for (std::size_t k = 0; k < 2 && !is_exempt(pair); ++k) {
      const Member& other = bodies[pair.at(1 - k)];
      check(bodies[pair.at(k)], *other.form, other.start, [&] { return title_of(other, bodies); });
    }
  }
  for (const Solid* wall : walls) {
    const Pose pose = context.solids().pose(*wall->group);
    for (const Member& body : bodies)
      check(body, *wall, pose, [&] { return fmt::format("'{}'", wall->group->name()); });
  }
}

}  // namespace sphagnum
