#include "level_load.hpp"

namespace sphagnum {
namespace {

using Pair = std::array<double, 6>;

Pair joined(const Vector& linear, const Vector& angular) {
  return {linear[0], linear[1], linear[2], angular[0], angular[1], angular[2]};
}

std::pair<Vector, Vector> parted(const Pair& pair) {
  return {{pair[0], pair[1], pair[2]}, {pair[3], pair[4], pair[5]}};
}

Pair mixed(Pair first, const Pair& second, double share) {
  for (std::size_t k = 0; k < first.size(); ++k) first.at(k) = std::lerp(first.at(k), second.at(k), share);
  return first;
}

}  // namespace

Pose LevelLoad::shown(Pose pose) const {
  if (!skin_.is_light) return pose;
  std::tie(pose.acceleration, pose.angular_acceleration) = parted(
      mixed(mean_accelerations_, joined(pose.acceleration, pose.angular_acceleration), 1 / skin_.ratio));
  return pose;
}

void LevelLoad::note(double time, const Load& load, const Pose& pose) {
  const Pair now = joined(load.force, load.torque);
  const double memory = skin_.is_light ? 0 : 1 - 1 / skin_.ratio;
  if (time > times_[1]) {
    times_ = {times_[1], time};
    loads_ = {loads_[1], mixed(now, loads_[1], memory)};
    mean_accelerations_ = joined(pose.acceleration, pose.angular_acceleration);
  } else if (memory == 0 || times_[0] == times_[1]) {
    // Once there is a mean, an evaluation between two steps leaves it as it is.
    loads_[1] = now;
  }
}

Load LevelLoad::at(double time) const {
  const double span = times_[1] - times_[0];
  const auto [force, torque] = parted(mixed(loads_[0], loads_[1], span > 0 ? (time - times_[0]) / span : 1));
  return {force, torque};
}

void LevelLoad::keep(const State& state) {
  const auto keep_numbers = [&](const char* name, auto& numbers) {
    std::vector<double> kept(numbers.begin(), numbers.end());
    state.keep(name, kept);
    for (std::size_t k = 0; k < numbers.size(); ++k) numbers.at(k) = kept.at(k);
  };
  keep_numbers("times", times_);
  keep_numbers("earlier_load", loads_[0]);
  keep_numbers("load", loads_[1]);
  keep_numbers("mean_accelerations", mean_accelerations_);
}

}  // namespace sphagnum
