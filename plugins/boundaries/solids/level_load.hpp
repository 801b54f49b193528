#pragma once
#include "skin.hpp"

namespace sphagnum {

/// What one level of a refined scene does to a body. The level's skin answers one of its steps late, so each
/// level takes the running mean of skin.hpp for itself.
class LevelLoad {
 public:
  LevelLoad(const Skin& skin, double start_time) : skin_(skin), times_{start_time, start_time} {}

  double step_share() const { return skin_.step_share(); }
  /// The pose with the accelerations that the level's fluid sees.
  Pose shown(Pose pose) const;
  /// After an evaluation at `time`, in which the body had this pose. The torque is about its centre.
  void note(double time, const Load& load, const Pose& pose);
  /// Between the last two evaluations.
  Load at(double time) const;
  void keep(const State& state);

 private:
  /// Of a force and a torque, or of the two accelerations.
  using Pair = std::array<double, 6>;

  Skin skin_;
  /// At the evaluation before the last, and at the last.
  std::array<double, 2> times_;
  std::array<Pair, 2> loads_{};
  Pair mean_accelerations_{};
};

}  // namespace sphagnum
