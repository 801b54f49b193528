#include "steering.hpp"

#include <algorithm>

#include "matrices.hpp"

namespace sphagnum {
namespace {

auto vectors_of(auto& pose) {
  return std::array{&pose.pivot,        &pose.center,           &pose.rotation[0],
                    &pose.rotation[1],  &pose.rotation[2],      &pose.velocity,
                    &pose.acceleration, &pose.angular_velocity, &pose.angular_acceleration};
}

}  // namespace

Pose Steering::at(double later) const {
  const double span = later - time;
  const auto change = [&](const Vector& rate, const Vector& second_rate) {
    return span * (rate + span / 2 * second_rate);
  };
  const Vector3 turn = to_eigen(change(pose.angular_velocity, pose.angular_acceleration));
  Pose now = pose;
  now.center = pose.center + change(pose.velocity, pose.acceleration);
  now.rotation = to_rows(Eigen::AngleAxisd(turn.norm(), turn.normalized()) * to_eigen(pose.rotation));
  now.velocity = pose.velocity + span * pose.acceleration;
  now.angular_velocity = pose.angular_velocity + span * pose.angular_acceleration;
  return now;
}

void Steering::keep(const State& state) {
  state.keep("time", time);
  std::vector<double> numbers;
  for (const Vector* vector : vectors_of(pose)) numbers.insert(numbers.end(), vector->begin(), vector->end());
  state.keep("pose", numbers);
  std::size_t next = 0;
  for (Vector* vector : vectors_of(pose)) {
    for (double& number : *vector) number = numbers.at(next++);
  }
}

std::optional<std::string> flaw_of(const Pose& pose, int dimensions) {
  const auto is_finite = [](const Vector* vector) { return to_eigen(*vector).cast<float>().allFinite(); };
  if (!std::ranges::all_of(vectors_of(pose), is_finite)) return "the pose has a number that is not finite";
  const Matrix3 rotation = to_eigen(pose.rotation);
  if (!rotation.isUnitary(1e-5) || rotation.determinant() < 0)
    return "the rows of the pose's 'rotation' must be orthogonal unit vectors, in right-handed order";
  const std::array off_plane{pose.pivot[2],
                             pose.center[2],
                             pose.velocity[2],
                             pose.acceleration[2],
                             pose.angular_velocity[0],
                             pose.angular_velocity[1],
                             pose.angular_acceleration[0],
                             pose.angular_acceleration[1],
                             (rotation.col(2) - Vector3::UnitZ()).norm()};
  if (dimensions == 2 && std::ranges::any_of(off_plane, [](double part) { return std::abs(part) > 1e-9; }))
    return "in 2-D a pose must move along x and y, and turn about z";
  return {};
}

}  // namespace sphagnum
