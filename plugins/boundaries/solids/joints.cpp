#include "joints.hpp"

#include <fmt/format.h>

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <utility>

namespace sphagnum {
namespace {

/// The reals of a `Row` of joint_rows.cl, at most.
constexpr int joint_row_size = 40;

double least_moment(const Solid& body) {
  const Matrix3 tensor = to_eigen(body.inertia.tensor);
  if (body.group->dimensions() == 2) return tensor(2, 2);
  return Eigen::SelfAdjointEigenSolver<Matrix3>()
      .computeDirect(tensor, Eigen::EigenvaluesOnly)
      .eigenvalues()[0];
}

Vector across_of(const Vector& axis, int dimensions) {
  if (dimensions == 2 && axis[2] == 0) return {-axis[1], axis[0], 0};
  return to_vector(to_eigen(axis).unitOrthogonal());
}

}  // namespace

double mobility_at(const Solid& body, const Vector& point) {
  return 1 / body.inertia.mass + squared_length(point - body.center) / least_moment(body);
}

Joints::Joints(const Context& context)
    : context_(context),
      joint_struct_(joint_struct(context.world.real)),
      reading_struct_(reading_struct(context.world.real)),
      constants_(joint_struct_.make_array(context.device, 0)),
      readings_(reading_struct_.make_array(context.device, 0)),
      assemblies_(context.device, Scalar::uint32, 0, 4),
      bands_(context.device, Scalar::uint32, 0, 2),
      member_list_(context.device, Scalar::uint32),
      rows_(context.device, context.world.real, 0, joint_row_size),
      factors_(context.device, context.world.real) {}

std::size_t Joints::add(Joint joint) {
  joints_.push_back(std::move(joint));
  return joints_.size() - 1;
}

void Joints::change(std::size_t index, double stiffness, double damping) {
  joints_[index].stiffness = stiffness;
  joints_[index].damping = damping;
  write_constants();
}

JointReading Joints::reading(std::size_t index) const {
  std::vector<double> values = readings_.read_converted();
  const auto member = [&](std::string_view name) {
    const auto reals = reading_struct_.member(values, ends_[index].row, name);
    return Vector{reals[0], reals[1], reals[2]};
  };
  const auto [value, drive, power] = member("free");
  return {value, drive, power, member("force"), member("torque")};
}

void Joints::prepare(std::span<const Solid> solids, std::span<Pose> starts) {
  for (Joint& joint : joints_) {
    Ends& ends = ends_.emplace_back(&*std::ranges::find(solids, joint.body, &Solid::group), nullptr,
                                    about(context_.world.origin, {}));
    if (joint.other != nullptr) {
      ends.other = &*std::ranges::find(solids, joint.other, &Solid::group);
      ends.other_start = about(ends.other->center, context_.solids().pose(*joint.other));
    }
    joint.at = joint.at.value_or(ends.body->center);
    if (joint.type != Joint::Type::spring) joint.anchor = ends.other_start.unmoved(*joint.at);
    const double apart = length(context_.world.separation(*joint.at, ends.other_start.moved(joint.anchor)));
    joint.length = joint.length.value_or(joint.type == Joint::Type::spring ? apart : 0);
  }
  if (joints_.empty()) return;
  const std::vector<std::size_t> order = assemble();
  for (std::size_t row = 0; row < order.size(); ++row) ends_[order[row]].row = row;
  // In the scene's order, so that a chain which is listed from its fixed end passes its velocities on.
  std::set<const Group*> matched;
  for (std::size_t index = 0; index < joints_.size(); ++index) {
    if (joints_[index].type != Joint::Type::spring)
      match_velocities(index, starts, matched.insert(joints_[index].body).second);
  }
  readings_.resize(joints_.size());
  readings_.zero();
  write_constants();
}

std::vector<std::size_t> Joints::assemble() {
  const std::size_t rows_of_joint = context_.world.dimensions == 3 ? 7 : 4;
  const auto frames_of = [&](std::size_t index) {
    const Ends& ends = ends_[index];
    return std::array{ends.body->frame, joints_[index].joins_bodies() ? ends.other->frame : ends.body->frame};
  };
  std::vector<std::size_t> order;
  std::vector<bool> is_listed(joints_.size());
  std::vector<std::size_t> ranges;
  std::vector<std::size_t> bands;
  std::size_t factor_count = 0;
  for (std::size_t seed = 0; seed < joints_.size(); ++seed) {
    if (is_listed[seed]) continue;
    const std::size_t first_joint = order.size();
    const std::size_t first_member = members_.size();
    std::size_t band = 0;
    // Breadth first, as Cuthill and McKee (1969) order a matrix.
    members_.push_back(static_cast<std::uint32_t>(ends_[seed].body->frame));
    for (std::size_t next = first_member; next < members_.size(); ++next) {
      std::size_t earliest = order.size();
      for (std::size_t index = 0; index < joints_.size(); ++index) {
        if (std::ranges::count(frames_of(index), members_[next]) == 0) continue;
        if (is_listed[index]) {
          earliest =
              std::min(earliest, static_cast<std::size_t>(std::ranges::find(order, index) - order.begin()));
          continue;
        }
        is_listed[index] = true;
        order.push_back(index);
        for (const std::size_t frame : frames_of(index)) {
          if (!has_body(frame)) members_.push_back(static_cast<std::uint32_t>(frame));
        }
      }
      // Two joints that share this body, but were both listed with earlier ones, are no farther apart.
      band = std::max(band, rows_of_joint * (order.size() - earliest));
    }
    ranges.insert(ranges.end(), {first_joint, order.size(), first_member, members_.size()});
    bands.insert(bands.end(), {band, factor_count});
    factor_count += band * rows_of_joint * (order.size() - first_joint);
  }
  assemblies_.write(std::vector<std::uint32_t>(ranges.begin(), ranges.end()));
  bands_.write(std::vector<std::uint32_t>(bands.begin(), bands.end()));
  member_list_.write(members_);
  rows_.resize(rows_of_joint * joints_.size());
  factors_.resize(factor_count);
  return order;
}

void Joints::match_velocities(std::size_t index, std::span<Pose> starts, bool may_set) const {
  const Joint& joint = joints_[index];
  const Ends& ends = ends_[index];
  Pose& own = starts[ends.body->frame];
  const Pose other = joint.joins_bodies() ? starts[ends.other->frame] : ends.other_start;
  const auto velocity_at_joint = [&](const Pose& pose) {
    return pose.velocity + cross(pose.angular_velocity, *joint.at - pose.center);
  };
  const auto off_axis = [&](const Vector& vector) { return vector - dot(vector, joint.axis) * joint.axis; };
  const bool is_hinge = joint.type == Joint::Type::hinge;
  Vector slip = velocity_at_joint(other) - velocity_at_joint(own);
  Vector twist = other.angular_velocity - own.angular_velocity;
  (is_hinge ? twist : slip) = off_axis(is_hinge ? twist : slip);
  const Setting& initial = ends.body->keys.setting("initial");
  if (may_set && initial.find("velocity") == nullptr) {
    if (initial.find("angular_velocity") == nullptr) {
      own.angular_velocity = own.angular_velocity + twist;
      slip = slip - cross(twist, *joint.at - own.center);
      twist = {};
    }
    own.velocity = own.velocity + std::exchange(slip, {});
  }
  const double reach = ends.body->longest_arm;
  const double mismatch = length(slip) + length(twist) * reach;
  if (mismatch <= 1e-3 * (length(own.velocity) + length(own.angular_velocity) * reach)) return;
  context_.log(
      LogLevel::warning,
      fmt::format(
          "{}: '{}' starts at {:.3g} m/s in a way that this joint forbids, and will be jerked into line; "
          "give it an 'initial' motion that suits the joint, or only an 'angular_velocity'",
          joint.where.text(), joint.body->name(), mismatch));
}

void Joints::write_constants() {
  std::vector<double> values(joints_.size() * joint_struct_.size());
  // For each body, the sum of the squares of its springs' frequencies.
  std::map<const Solid*, double> squares;
  for (std::size_t index = 0; index < joints_.size(); ++index) {
    const Joint& joint = joints_[index];
    const auto& [body, other, other_start, row] = ends_[index];
    const auto set = [&, row = row](std::string_view name, const Vector& first, const Vector& second) {
      std::ranges::copy(first, joint_struct_.member(values, row, name, 0).begin());
      std::ranges::copy(second, joint_struct_.member(values, row, name, 1).begin());
    };
    const Pose turn{.rotation = other_start.rotation};
    const Vector across =
        joint.type == Joint::Type::spring ? Vector{} : across_of(joint.axis, context_.world.dimensions);
    joint_struct_.set(
        values, row, "ends",
        {static_cast<double>(body->frame), other != nullptr ? static_cast<double>(other->frame) : -1,
         joint.joins_bodies() ? 1.0 : 0.0},
        static_cast<int>(joint.type));
    set("arms", *joint.at - body->center, joint.anchor - other_start.pivot);
    set("axes", joint.axis, turn.unmoved(joint.axis));
    set("acrosses", across, turn.unmoved(across));
    joint_struct_.set(values, row, "spring", {joint.stiffness, joint.damping, *joint.length},
                      joint.can_go_slack ? 1 : 0);
    joint_struct_.set(values, row, "limits", {joint.least, joint.greatest, joint.preload});
    const auto add_spring = [&](const Solid& end, const Vector& point) {
      squares[&end] += joint.stiffness *
                       (joint.type == Joint::Type::hinge ? 1 / least_moment(end) : mobility_at(end, point));
    };
    add_spring(*body, *joint.at);
    if (joint.joins_bodies()) add_spring(*other, joint.anchor);
  }
  write_reals(constants_, values);
  // A fifth of a radian a step keeps a period to 0.2 %.
  longest_step_ = 0.2 / std::sqrt(std::ranges::max_element(squares, {}, [](const auto& entry) {
                                    return entry.second;
                                  })->second);
}

bool Joints::are_joined(std::size_t frame, std::size_t other) const {
  for (std::size_t index = 0; index < joints_.size(); ++index) {
    if (joints_[index].type != Joint::Type::spring && joints_[index].joins_bodies() &&
        std::minmax(ends_[index].body->frame, ends_[index].other->frame) == std::minmax(frame, other))
      return true;
  }
  return false;
}

double Joints::limit_step(double longest) {
  const World& world = context_.world;
  longest = std::min(longest, longest_step_);
  usual_step_ = std::min(longest, world.end_time - world.start_time);
  return longest;
}

void Joints::queue_step(const RigidKernels& kernels, std::vector<Argument> arguments) const {
  arguments.insert(arguments.end(), {{"assembly_count", assemblies_.size()},
                                     {"assemblies", assemblies_},
                                     {"bands", bands_},
                                     {"members", member_list_},
                                     {"joint_values", constants_},
                                     {"reading_values", readings_},
                                     {"row_values", rows_},
                                     {"factors", factors_},
                                     {"usual_step", usual_step_}});
  kernels.step_joints->launch(assemblies_.size(), 1, arguments);
}

void Joints::keep(const State& state) {
  if (joints_.empty()) return;
  if (!state.is_restoring() || state.has("usual_step")) state.keep("usual_step", usual_step_);
  std::vector<double> values = readings_.read_converted();
  for (std::size_t index = 0; index < joints_.size(); ++index) {
    const std::span own =
        std::span(values).subspan(ends_[index].row * reading_struct_.size(), reading_struct_.size());
    std::vector<double> kept(own.begin(), own.end());
    const State readings = state.part("readings");
    if (!state.is_restoring() || readings.has(joints_[index].name)) readings.keep(joints_[index].name, kept);
    std::copy_n(kept.begin(), std::min(kept.size(), own.size()), own.begin());
  }
  if (state.is_restoring()) readings_.write_converted(values);
}

void Joints::resume(const State& state) const {
  for (const Joint& joint : joints_) {
    if (joint.type == Joint::Type::spring || state.part("readings").has(joint.name)) continue;
    const Vector anchor =
        joint.other != nullptr ? context_.solids().pose(*joint.other).moved(joint.anchor) : joint.anchor;
    const double gap =
        length(context_.world.separation(context_.solids().pose(*joint.body).moved(*joint.at), anchor));
    if (gap < 0.1 * *context_.world.spacing) continue;
    throw InputError(joint.where,
                     fmt::format("this joint is new, and '{}' has moved {:.3g} m from it since the start; "
                                 "start anew, without --resume",
                                 joint.body->name(), gap));
  }
}

}  // namespace sphagnum
