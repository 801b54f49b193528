#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// Warns once when a flow has outgrown its sound speed. Spray does not count, and neither does a speed that
/// the fluid shares with its walls.
class SpeedWatch {
 public:
  SpeedWatch(const Context& context, Groups fluids) : context_(context), fluids_(std::move(fluids)) {}

  /// After each step, with the greatest speed of any particle. Collective.
  void look(double greatest_speed, double sound_speed);
  void keep(const State& state) { state.keep("next_count", next_count_); }

 private:
  /// The velocities that may count as rest: those of the walls, or else the fluids' mean.
  std::vector<Vector> frames() const;

  const Context& context_;
  Groups fluids_;
  /// The step before which the particles are not counted again.
  std::int64_t next_count_ = 0;
  /// A replay does not warn again.
  bool has_warned_ = false;
};

}  // namespace sphagnum
