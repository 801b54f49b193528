#include "relative_speed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/diagnosis.hpp>
#include <sphagnum/internal/host_vectors.hpp>
#include <sphagnum/surroundings.hpp>

#include <sphagnum/support/vectors.hpp>

namespace sphagnum {
namespace {

constexpr std::size_t moments = 512;

bool is_inside(const World& world, const Box& box, const Vector& point, double margin) {
  for (std::size_t axis = 0; axis < world.axes(); ++axis) {
    if (world.period(axis) == 0 &&
        (point[axis] < box.min[axis] - margin || point[axis] > box.max[axis] + margin))
      return false;
  }
  return true;
}

Vector velocity_at(const Pose& pose, const Vector& point) {
  return pose.velocity + cross(pose.angular_velocity, point - pose.center);
}

class RelativeSpeeds {
 public:
  RelativeSpeeds(Context& context, const Groups& fluids, const Groups& solids,
                 std::span<const std::vector<Vector>> positions)
      : context_(context), world_(context.world), fluids_(fluids), solids_(solids), positions_(positions) {
    // One in each equal interval, at places that follow the golden ratio, so that no period of a motion can
    // hide between them. The first is the start.
    for (std::size_t k = 0; k < moments; ++k) {
      const auto index = static_cast<double>(k);
      times_.push_back(std::lerp(world_.start_time, world_.end_time,
                                 (index + std::fmod(index * 0.6180339887498949, 1)) / moments));
    }
    find_carrier();
    follow_frame();
  }

  Speed greatest() {
    for (std::size_t k = 0; k < solids_.size(); ++k) {
      if (context_.solids().holds_many(*solids_[k])) {
        note(*solids_[k], initial_speed(*solids_[k]));
      } else if (context_.solids().moves(*solids_[k])) {
        note(*solids_[k], moving_speed(*solids_[k], positions_[k]));
      } else {
        note(*solids_[k], fixed_speed(*solids_[k], positions_[k]));
      }
    }
    for (const Group* fluid : fluids_) note(*fluid, fluid->ranks.max(initial_speed(*fluid)));
    if (carrier_ != nullptr) note_jolts();
    return greatest_;
  }

 private:
  /// At each of the times. A body's is known only at the start.
  std::vector<Pose> poses_of(const Group& solid) const {
    std::vector<Pose> poses;
    for (std::size_t k = 0; k < (solid.kind() == GroupKind::wall ? moments : 1); ++k) {
      context_.time = times_[k];
      poses.push_back(context_.solids().pose(solid));
    }
    context_.time = world_.start_time;
    return poses;
  }

  /// The fluids are carried if all the walls that they touch move, and surround them except from above.
  void find_carrier() {
    Box wet = Box::none();
    for (const Group* fluid : fluids_)
      wet.take_in(box_around(fluid->position().values()).merged(fluid->ranks));
    const Group* largest = nullptr;
    for (std::size_t k = 0; k < solids_.size(); ++k) {
      const auto touches = [&](const Vector& point) {
        return is_inside(world_, wet, point, 2 * *world_.spacing);
      };
      if (solids_[k]->kind() != GroupKind::wall || wet.is_empty() ||
          std::ranges::none_of(positions_[k], touches))
        continue;
      if (!context_.solids().moves(*solids_[k])) return;
      vessel_.take_in(box_around(solids_[k]->position().values()));
      if (largest == nullptr || solids_[k]->size() > largest->size()) largest = solids_[k];
    }
    const Vector up = world_.up();
    for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
      if (world_.period(axis) == 0 && ((wet.min[axis] < vessel_.min[axis] && up[axis] > -0.5) ||
                                       (wet.max[axis] > vessel_.max[axis] && up[axis] < 0.5)))
        return;
    }
    carrier_ = largest;
  }

  /// The common velocity along directions in which nothing pushes the fluid: that of a wall, or else its own.
  Vector drift() const {
    if (!open_boundaries_of(context_).empty()) return {};
    for (const Group* solid : solids_) {
      if (solid->size() == 0) continue;
      return context_.solids().moves(*solid) ? context_.solids().pose(*solid).velocity
                                             : HostVectors(solid->field("velocity"))[0];
    }
    const Group& fluid = *fluids_[0];
    Vector sum{};
    for (const Vector& velocity : fluid.field("velocity").read_vectors()) sum = sum + velocity;
    const std::vector<double> all = fluid.ranks.sum(std::vector(sum.begin(), sum.end()));
    return 1 / std::max(static_cast<double>(fluid.total()), 1.0) * Vector{all[0], all[1], all[2]};
  }

  void follow_frame() {
    frame_.resize(moments);
    if (carrier_ != nullptr) {
      carrier_poses_ = poses_of(*carrier_);
      const Vector middle = carrier_poses_[0].unmoved(0.5 * (vessel_.min + vessel_.max) + world_.origin);
      for (std::size_t k = 0; k < moments; ++k)
        frame_[k] = velocity_at(carrier_poses_[k], carrier_poses_[k].moved(middle));
    }
    const Vector common = drift();
    for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
      if (world_.period(axis) == 0 && !solids_.empty()) continue;
      for (Vector& velocity : frame_) velocity[axis] = common[axis];
    }
  }

  /// Whether a point of a solid could touch the fluid at that moment. Carried fluid is within its vessel.
  bool can_touch(const Vector& point, std::size_t moment) const {
    if (carrier_ == nullptr) return true;
    const Vector at_start = carrier_poses_[0].moved(carrier_poses_[moment].unmoved(point));
    return is_inside(world_, vessel_, at_start - world_.origin, 0);
  }

  static std::size_t stride(std::span<const Vector> points) { return points.size() / 1000 + 1; }

  double initial_speed(const Group& group) const {
    const Field& field = group.field("velocity");
    const HostVectors velocities(field);
    const std::size_t distinct = field.uniform() ? std::min<std::size_t>(group.size(), 1) : group.size();
    double speed = 0;
    for (std::size_t k = 0; k < distinct; ++k) speed = std::max(speed, length(velocities[k] - frame_[0]));
    return speed;
  }

  double fixed_speed(const Group& wall, std::span<const Vector> points) const {
    if (carrier_ == nullptr) return initial_speed(wall);
    double speed = 0;
    for (std::size_t moment = 0; moment < moments; ++moment) {
      for (std::size_t k = 0; k < points.size(); k += stride(points)) {
        if (can_touch(points[k] + world_.origin, moment)) speed = std::max(speed, length(frame_[moment]));
      }
    }
    return speed;
  }

  double moving_speed(const Group& solid, std::span<const Vector> points) const {
    const std::vector<Pose> poses = poses_of(solid);
    double speed = 0;
    for (std::size_t k = 0; k < points.size(); k += stride(points)) {
      const Vector sample =
          poses[0].unmoved(poses[0].center + world_.separation(points[k] + world_.origin, poses[0].center));
      for (std::size_t moment = 0; moment < poses.size(); ++moment) {
        const Vector point = poses[moment].moved(sample);
        const double own = length(velocity_at(poses[moment], point) - frame_[moment]);
        // A body may fall in later.
        if (own > speed && (&solid == carrier_ || poses.size() == 1 || can_touch(point, moment))) speed = own;
      }
    }
    return speed;
  }

  void note(const Group& group, double speed) {
    // Less is the rounding of a common speed.
    if (speed <= std::max(greatest_.value, 1e-6 * length(frame_[0]))) return;
    const bool is_relative = std::ranges::any_of(frame_, [](const Vector& each) { return each != Vector{}; });
    greatest_ = {speed, fmt::format("the {:.3g} m/s of '{}'{}", speed, group.name(),
                                    !is_relative          ? ""
                                    : carrier_ != nullptr ? fmt::format(" relative to '{}'", carrier_->name())
                                                          : " relative to the rest")};
  }

  /// The carrier meets the fluid with whatever speed it gains before the fluid has crossed it. Under a steady
  /// acceleration a that is sqrt(a L), as under gravity.
  void note_jolts() {
    const double size = std::ranges::max(vessel_.max - vessel_.min);
    double jolt = 0;
    double swing = 0;
    double fastest = 0;
    for (std::size_t late = 0; late < moments; ++late) {
      swing = std::max(swing, length(frame_[late] - frame_[0]));
      fastest = std::max(fastest, length(frame_[late]));
      for (std::size_t early = 0; early < late; ++early)
        jolt = std::max(
            jolt, std::min(length(frame_[late] - frame_[early]), size / (times_[late] - times_[early])));
    }
    // Fluid cannot follow a fast vibration, and so meets only its amplitude.
    jolt = std::min(jolt, swing);
    if (jolt <= greatest_.value) return;
    greatest_ = {
        jolt, fmt::format("the {:.3g} m/s of '{}', which changes by {:.3g} m/s before the fluid can follow",
                          fastest, carrier_->name(), jolt)};
  }

  Context& context_;
  const World& world_;
  const Groups& fluids_;
  const Groups& solids_;
  std::span<const std::vector<Vector>> positions_;
  std::vector<double> times_;
  /// The largest of the walls that carry the fluids, if any do, and the box around all those at the start.
  const Group* carrier_ = nullptr;
  Box vessel_ = Box::none();
  std::vector<Pose> carrier_poses_;
  /// The velocity from which speeds count, at each of the times.
  std::vector<Vector> frame_;
  Speed greatest_;
};

}  // namespace

Speed greatest_relative_speed(Context& context, const Groups& fluids, const Groups& solids,
                              std::span<const std::vector<Vector>> positions) {
  return RelativeSpeeds(context, fluids, solids, positions).greatest();
}

}  // namespace sphagnum
