#pragma once
#include "level_load.hpp"
#include "placer.hpp"

namespace sphagnum {

/// Puts the solids of one level of a refined scene where the scene's mover has them, and finds their loads.
class LevelMover : public Placer {
 public:
  /// The pose of the leader's solid with that index, at a time.
  using LedPose = std::function<Pose(std::size_t, double)>;

  LevelMover(Context& level, const Placer& leader, LedPose led_pose)
      : Placer(level), leader_(leader), led_pose_(std::move(led_pose)) {}

  /// On a body, with the torque about the leader's centre of it.
  Load body_load(std::size_t index, double time) const { return loads_[index].at(time); }

  void describe(Group& group, const Options& keys) override;
  void prepare() override;
  double step_share() const override;
  double limit_step(double longest) override;
  void place(double time) override;
  void take_bounds(std::span<const double> bounds) override;
  void keep(const State& state) override;

  // These are the leader's work.
  void set_motion(Group& /*group*/, Motion /*motion*/, const Location& /*where*/) override {}
  void attach(Group& /*solid*/, const std::string& /*name*/, Attachment& /*attachment*/) override {}
  void steer(Group& /*solid*/, const Pose& /*pose*/) override {}
  void end_step(double /*step*/, const Array& /*results*/, std::size_t /*first*/) override {}
  std::size_t bound_count() const override { return 0; }
  void resume(const State& /*state*/) override {}

 private:
  void note_load(std::size_t index);

  const Placer& leader_;
  LedPose led_pose_;
  /// One for each body.
  std::vector<LevelLoad> loads_;
};

}  // namespace sphagnum
