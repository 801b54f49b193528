#include "resumed_motion.hpp"

#include <fmt/format.h>

namespace sphagnum {
namespace {

/// A place is the solid's centre, and then its rotation times its longest arm, column by column.
using PlaceColumns = Eigen::Matrix<double, 3, 4>;

/// At rest, and about its centre. A solid with no saved place has stood where its shapes are.
Pose saved_pose(const Solid& solid, const State& places) {
  Pose pose = about(solid.center, {});
  if (!places.has(solid.group->name())) return pose;
  std::vector<double> numbers;
  places.keep(solid.group->name(), numbers);
  numbers.resize(PlaceColumns::SizeAtCompileTime);
  const PlaceColumns place(numbers.data());
  pose.center = to_vector(place.col(0));
  if (const double arm = place.col(1).norm(); arm > 0) pose.rotation = to_rows(place.rightCols<3>() / arm);
  return pose;
}

}  // namespace

void keep_place(const Context& context, Solid& solid, const State& places) {
  if (places.is_restoring()) {
    if (solid.motion && !solid.is_held) return;
    solid.is_held = places.has(solid.group->name());
    solid.motion = nullptr;
    if (solid.is_held) solid.motion = [pose = saved_pose(solid, places)](double) { return pose; };
  } else if (solid.motion && !solid.steering) {
    const Pose pose = about(solid.center, solid.motion(context.time));
    PlaceColumns place;
    place << to_eigen(pose.center), solid.longest_arm * to_eigen(pose.rotation);
    std::vector<double> numbers(place.data(), place.data() + place.size());
    places.keep(solid.group->name(), numbers);
  }
}

bool resume_motion(const Context& context, Solid& solid, const State& places) {
  const bool is_new = !places.has(solid.group->name());
  const double distance = distance_between(context.world, solid, saved_pose(solid, places),
                                           about(solid.center, solid.motion(context.time)));
  if (distance > place_slack(context.world, solid)) {
    throw InputError(
        solid.motion_where,
        fmt::format(
            "this motion no longer has '{}' where it was at t = {:.9g} s, but {:.3g} m from there; {}",
            solid.group->name(), context.time, distance,
            is_new ? fmt::format("let it start from there, as a formula of max(t - {:.9g}, 0) does",
                                 context.time)
                   : "change only what comes later"));
  }
  if (is_new) loosen(context, solid);
  return is_new || solid.is_held;
}

}  // namespace sphagnum
