#include "clamp.hpp"

#include <fmt/format.h>

#include <Eigen/Geometry>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/scheme_variant.hpp>
#include <sphagnum/support/vectors.hpp>
#include <utility>

#include "survey.hpp"

namespace sphagnum {
namespace {

using Rows = std::array<Vector, 3>;

/// The matrix whose columns are what `map` makes of the three axes.
template <class Map>
Rows rows_of(const Map& map) {
  const Rows columns{map(Vector{1, 0, 0}), map(Vector{0, 1, 0}), map(Vector{0, 0, 1})};
  Rows rows{};
  for (std::size_t k = 0; k < 9; ++k) rows.at(k / 3).at(k % 3) = columns.at(k % 3).at(k / 3);
  return rows;
}

Eigen::Quaterniond orientation_of(const Pose& pose) {
  return Eigen::Quaterniond(Eigen::Matrix<double, 3, 3, Eigen::RowMajor>(pose.rotation[0].data()))
      .normalized();
}

/// Where a clamp goes in the next step of its body. A body's place is rounded, and a stiff solid would feel
/// that as blows. So the clamp follows the body's velocity, and makes up a tenth of what it is off.
Pose foresee(const Pose& clamp, Pose body, double step) {
  const Vector turn = step * body.angular_velocity + step * step / 2 * body.angular_acceleration;
  const Eigen::Quaterniond orientation =
      Eigen::AngleAxisd(length(turn), Eigen::Vector3d(turn.data()).normalized()) *
      orientation_of(clamp).slerp(0.1, orientation_of(body)).normalized();
  body.rotation = rows_of([&](const Vector& axis) {
    const Eigen::Vector3d turned = orientation * Eigen::Vector3d(axis.data());
    return Vector{turned.x(), turned.y(), turned.z()};
  });
  body.center = clamp.center + 0.1 * (body.center - clamp.center) + step * body.velocity +
                step * step / 2 * body.acceleration;
  return body;
}

}  // namespace

Clamp::Clamp(Context& context, Group& group)
    : context_(context), group_(group), keys_(*notes_on(context, group).keys) {
  if (keys_.has("clamp")) region_ = make_region(context, keys_.setting("clamp"));
  group.declare({.name = "clamp_arm", .type = FieldType::vector, .unit = "m", .role = FieldRole::scratch});
  // The factors give the zeros their units.
  std::string formulas = "{carried_velocity(): 0 * i.velocity, carried_acceleration(): 0 * gravity}";
  if (keys_.has("clamp_to")) {
    carrier_ = &context.group(keys_.text("clamp_to"));
    if (carrier_->kind() != GroupKind::wall && carrier_->kind() != GroupKind::body)
      throw InputError(
          keys_.where("clamp_to"),
          fmt::format("'{}' is of the kind '{}', and cannot carry a clamp; name a wall or a body",
                      carrier_->name(), carrier_->material));
    context.solids().refuse_many(*carrier_, keys_.where("clamp_to"));
    prefix_ = fmt::format("clamp{}_", std::ranges::find(context.groups, &group) - context.groups.begin());
    formulas = fmt::format(
        "{{carried_velocity(): {0}velocity + {0}turning * i.clamp_arm, "
        "carried_acceleration(): {0}acceleration + {0}swinging * i.clamp_arm}}",
        prefix_);
    give_motion({}, {});
  }
  give_functions(context, group, {"clamp", "{name: clamp, functions: " + formulas + "}"});
  group.properties["is_on_body"] = is_on_body() ? 1 : 0;
}

void Clamp::give_motion(const Pose& motion, const Rows& turning) const {
  const std::size_t axes = context_.world.axes();
  const auto give_matrix = [&](const char* name, const Rows& rows) {
    std::vector<double> numbers;
    for (const Vector& row : std::span(rows).first(axes))
      std::ranges::copy(std::span(row).first(axes), std::back_inserter(numbers));
    set_scheme_variable(context_, prefix_ + name, numbers);
  };
  set_scheme_variable(context_, prefix_ + "velocity", std::span(motion.velocity).first(axes));
  set_scheme_variable(context_, prefix_ + "acceleration", std::span(motion.acceleration).first(axes));
  give_matrix("turning", turning);
  give_matrix("swinging", rows_of([&](const Vector& axis) {
                const Vector arm = motion.turned(axis);
                return cross(motion.angular_acceleration, arm) +
                       cross(motion.angular_velocity, cross(motion.angular_velocity, arm));
              }));
}

Pose Clamp::carrier_pose() const {
  // About the same point at all times, and next to the last in a periodic range.
  Pose pose = context_.solids().pose(*carrier_);
  const Vector arm = pose.turned(pose_.pivot - pose.pivot);
  const Vector& spin = pose.angular_velocity;
  pose.pivot = pose_.pivot;
  pose.center = pose_.center + context_.world.separation(pose.center + arm, pose_.center);
  pose.velocity = pose.velocity + cross(spin, arm);
  pose.acceleration =
      pose.acceleration + cross(pose.angular_acceleration, arm) + cross(spin, cross(spin, arm));
  return pose;
}

void Clamp::place() {
  if (!keys_.has("clamp")) return;
  const std::vector<Vector> points = places_of(context_.world, group_);
  std::vector<double> held;
  held.reserve(points.size());
  for (const Vector& point : points) held.push_back(region_.contains(point) ? 1 : 0);
  if (std::ranges::count(held, 1) == 0) {
    throw InputError(
        keys_.where("clamp"),
        fmt::format("these shapes hold no particle of '{}'; lengthen it into them by two spacings",
                    group_.name()));
  }
  if (std::ranges::count(held, 0) == 0) {
    context_.log(LogLevel::warning,
                 fmt::format("{}: these shapes hold every particle of '{}', so it cannot bend",
                             keys_.where("clamp").text(), group_.name()));
  }
  group_.field("is_held").write(held);
  if (carrier_ == nullptr) return;
  pose_ = context_.solids().pose(*carrier_);
  std::vector<Vector> arms;
  arms.reserve(points.size());
  for (const Vector& point : points) arms.push_back(pose_.unmoved(point) - pose_.pivot);
  group_.field("clamp_arm").write_vectors(arms);
  give_motion(pose_,
              rows_of([&](const Vector& axis) { return cross(pose_.angular_velocity, pose_.turned(axis)); }));
  if (is_on_body()) weigh_against_body(points, held);
}

/// What answers a body a step late must be lighter than it, or each answer is greater than the last. In each
/// sub-step, sound brings in one more layer of particles beside the clamp.
void Clamp::weigh_against_body(std::span<const Vector> points, std::span<const double> held) {
  constexpr double greatest_share = 0.3;
  const auto [body_mass, tensor] = context_.solids().inertia(*carrier_);
  const double moment =
      context_.world.dimensions == 2 ? tensor[2][2] : std::min({tensor[0][0], tensor[1][1], tensor[2][2]});
  const double spacing = group_.properties.at("own_spacing");
  const std::vector<double> masses = group_.field("mass").read();
  double whole = 0;
  double of_held = 0;
  double of_layer = 0;
  for (std::size_t k = 0; k < points.size(); ++k) {
    const double share = masses[k] * (1 / body_mass + squared_length(points[k] - pose_.center) / moment);
    bool is_beside = false;
    for (std::size_t side = 0; side < 2 * context_.world.axes(); ++side) {
      Vector beside = points[k];
      beside.at(side / 2) += side % 2 == 0 ? spacing : -spacing;
      is_beside = is_beside || region_.contains(beside);
    }
    whole += share;
    if (is_beside) (held[k] > 0 ? of_held : of_layer) += share;
  }
  if (of_held > 0.9) {
    throw InputError(
        keys_.where("clamp"),
        fmt::format("the held part of '{}' outweighs the body '{}', which would shake itself apart; "
                    "hold only two or three rows of it, or make the body heavier",
                    group_.name(), carrier_->name()));
  }
  if (whole > greatest_share)
    most_sub_steps_ = std::max(std::floor((greatest_share - of_held) / of_layer), 1.0);
}

void Clamp::drive(double step) {
  if (carrier_ == nullptr) return;
  // A wall is where it will be already, and a body where it was.
  const Pose last =
      std::exchange(pose_, is_on_body() ? foresee(pose_, carrier_pose(), step) : carrier_pose());
  Pose mean = pose_;
  mean.velocity = (pose_.center - last.center) / step;
  give_motion(mean,
              rows_of([&](const Vector& axis) { return (pose_.turned(axis) - last.turned(axis)) / step; }));
}

void Clamp::keep(const State& state) {
  if (carrier_ == nullptr) return;
  for (std::size_t row = 0; row < 3; ++row) {
    state.keep(fmt::format("center {}", row), pose_.center.at(row));
    for (std::size_t column = 0; column < 3; ++column)
      state.keep(fmt::format("rotation {} {}", row, column), pose_.rotation.at(row).at(column));
  }
}

}  // namespace sphagnum
