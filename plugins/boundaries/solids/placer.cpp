#include "placer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/internal/large_vector.hpp>

#include "body_keys.hpp"
#include "loads.hpp"

namespace sphagnum {

void Placer::describe(Group& group, const Options& keys) {
  check_solid_keys(group, keys);
  const auto place_in_order = [](const Group* of) {
    return of->kind() == GroupKind::body ? 0 : of->kind() == GroupKind::wall ? 1 : 2;
  };
  solids_.insert(std::ranges::upper_bound(solids_, place_in_order(&group), {},
                                          [&](const Solid& solid) { return place_in_order(solid.group); }),
                 {&group, keys});
  if (group.kind() == GroupKind::body && (keys.has("places") || is_separate(keys))) {
    solids_[index_of(group)].many = std::make_shared<ManyBodies>();
    group.declare({.name = body_number_name, .type = FieldType::integer, .where = group.where});
  }
}

void Placer::arrange(Group& group, Region& region) {
  Solid& solid = solids_[index_of(group)];
  // A wall's copies are one solid, so only their shapes are kept.
  if (solid.many || solid.keys.has("places"))
    arrange_many(context_, solid.keys, solid.many ? *solid.many : copied_walls_.emplace_back(), region);
}

Shape::Particles Placer::fill_many(Group& group, const std::function<Filled(const Region&)>& fill) {
  return fill_bodies(context_, solids_[index_of(group)], fill);
}

void Placer::adopt(Group& group, std::vector<Vector>& positions) {
  Solid& solid = solids_[index_of(group)];
  if (!solid.moves() && !is_solid(group.kind())) return;
  solid.region = &context_.region(group);
  solid.shape = &true_shape_of(context_, group);
  std::vector<Vector> points = vector_with_room<Vector>(positions.size());
  for (const Vector& point : positions) points.push_back(unwrapped(context_.world, *solid.region, point));
  if (solid.motion) {
    const Pose start = solid.motion(context_.time);
    std::ranges::transform(points, positions.begin(),
                           [&](const Vector& point) { return start.moved(point); });
  }
  measure_solid(context_, solid, std::move(points));
  if (solid.is_body()) describe_body(context_, solid);
}

void Placer::declare() {
  for (const Solid& solid : solids_) {
    declare_solid_fields(context_, solid);
    if (solid.many) add_force_sharing(context_, solid);
  }
}

bool Placer::moves(const Group& group) const {
  // The buffers of open boundaries are not among them.
  return index_of(group) < solids_.size() && solid_of(group).moves();
}

Pose Placer::pose(const Group& group) const {
  const Solid& solid = solid_of(group);
  return solid.motion || solid.steering ? solid.driven_pose(context_.time) : about(solid.center, {});
}

Pose Placer::centered_pose(const Group& group) const { return about(solid_of(group).center, pose(group)); }

bool Placer::holds_many(const Group& group) const {
  return index_of(group) < solids_.size() && solid_of(group).many != nullptr;
}

std::vector<Inertia> Placer::inertias(const Group& group) const {
  return holds_many(group) ? solid_of(group).many->inertias() : Solids::inertias(group);
}

void Placer::watch_load(Group& group) {
  Solid& solid = solids_[index_of(group)];
  if (solid.is_watched()) return;
  solid.watch = frames_ ? Solid::Watch::host_soon : Solid::Watch::scene;
  if (frames_) declare_solid_fields(context_, solid);
}

bool Placer::has_load(const Group& group) const {
  return watches(group) && solid_of(group).watch != Solid::Watch::host_soon;
}

Load Placer::load(const Group& group) const {
  const Solid& solid = solid_of(group);
  if (!solid.is_watched()) throw Error(fmt::format("no stage has asked for the load on '{}'", group.name()));
  // The rows of many bodies have their torques about the first one's centre.
  Load load{.center = solid.many ? poses(group)[0].center : pose(group).moved(solid.center)};
  add_load(index_of(group), load);
  if (!solid.many) return load;
  return {load.force, load.torque + cross(load.center - solid.center, load.force), solid.center};
}

void Placer::add_load(std::size_t index, Load& load) const {
  add_loads(kernels(), context_, reactions_on(context_, solids_[index]), *frames_, load);
}

std::size_t Placer::index_of(const Group& group) const {
  return static_cast<std::size_t>(std::ranges::find(solids_, &group, &Solid::group) - solids_.begin());
}

std::size_t Placer::body_count() const {
  return static_cast<std::size_t>(std::ranges::count_if(solids_, &Solid::is_body));
}

const RigidKernels& Placer::kernels() const {
  if (!kernels_)
    kernels_.emplace(context_, static_cast<std::size_t>(std::ranges::count_if(solids_, &Solid::moves)),
                     std::ranges::any_of(solids_, [](const Solid& solid) { return solid.many != nullptr; }),
                     has_joints());
  return *kernels_;
}

void Placer::write_arms() {
  placed_.resize(solids_.size());
  for (Solid& solid : solids_) {
    if (solid.moves()) write_own_axes(*solid.group, solid.arms);
    if (solid.many) write_body_fields(solid);
    if (solid.moves()) unfix_rates(solid);
    solid.arms = {};
  }
}

double Placer::greatest_speed() const {
  double speed = 0;
  for (std::size_t index = 0; index < solids_.size(); ++index) {
    const Solid& solid = solids_[index];
    if (!placed_[index] || solid.group->kind() == GroupKind::points) continue;
    const Pose& pose = *placed_[index];
    speed = std::max(speed, length(pose.velocity) + length(pose.angular_velocity) * solid.longest_arm);
  }
  return speed;
}

double Placer::limit_by_speed(double longest, double speed) const {
  return speed > 0 ? std::min(longest, 0.25 * *context_.world.spacing / speed) : longest;
}

void Placer::note_pose(std::size_t index, Pose pose, std::vector<Placement>& placements) {
  const Solid& solid = solids_[index];
  std::optional<Pose>& last = placed_[index];
  if (last == pose) return;
  if (last) {
    const double turn = turn_between(pose, *last);
    solid.group->add_travel(1.0001 * (length(pose.center - last->center) + turn * solid.longest_arm));
  }
  last = pose;
  pose.center = context_.world.separation(pose.center, context_.world.origin);
  placements.push_back({&solid, pose});
}

}  // namespace sphagnum
