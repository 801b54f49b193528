#pragma once
#include <sphagnum/solids.hpp>

namespace sphagnum {

/// The pose that a host gave a wall, which goes on from there with constant accelerations.
struct Steering {
  Pose pose;
  double time = 0;

  Pose at(double later) const;
  void keep(const State& state);
};

/// Why no rigid solid can have that pose.
std::optional<std::string> flaw_of(const Pose& pose, int dimensions);

}  // namespace sphagnum
