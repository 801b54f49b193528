#include "speed_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/support/vectors.hpp>

namespace sphagnum {
namespace {

/// Twice the speed that the sound speed was chosen for. The density then varies by 2 to 4 %.
constexpr double greatest_mach = 0.2;
/// The share of the particles that may be faster, as spray and jets are.
constexpr double spray_share = 0.02;
/// Counting reads all velocities.
constexpr std::int64_t steps_between_counts = 100;

double limit_for(const GroupNotes& fluid, double sound_speed) {
  if (fluid.own_state && fluid.own_state->sound_speed) return std::numeric_limits<double>::infinity();
  // Air escapes from under a wave faster than the wave moves, and may be compressed.
  return (fluid.is_gas ? 2 : 1) * greatest_mach * sound_speed;
}

}  // namespace

std::vector<Vector> SpeedWatch::frames() const {
  std::vector<Vector> velocities;
  for (const Group* wall : context_.of_kind(GroupKind::wall))
    velocities.push_back(context_.solids().pose(*wall).velocity);
  if (!velocities.empty()) return velocities;
  Vector sum{};
  double count = 0;
  for (const Group* fluid : fluids_) {
    for (const Vector& velocity : fluid->field("velocity").read_vectors()) sum = sum + velocity;
    count += static_cast<double>(fluid->size());
  }
  const std::vector<double> all = context_.ranks.sum({sum[0], sum[1], sum[2], count});
  return {Vector{all[0], all[1], all[2]} / all[3]};
}

void SpeedWatch::look(double greatest_speed, double sound_speed) {
  if (has_warned_ || !(greatest_speed > greatest_mach * sound_speed) ||
      (context_.steps < next_count_ && context_.time < context_.world.end_time))
    return;
  next_count_ = context_.steps + steps_between_counts;
  const std::vector<Vector> rests = frames();
  for (const Group* fluid : fluids_) {
    const double limit = limit_for(notes_on(context_, *fluid), sound_speed);
    std::size_t fast = 0;
    double fastest = 0;
    for (const Vector& velocity : fluid->field("velocity").read_vectors()) {
      double speed = std::numeric_limits<double>::infinity();
      for (const Vector& rest : rests) speed = std::min(speed, length(velocity - rest));
      fast += speed > limit ? 1 : 0;
      fastest = std::max(fastest, speed);
    }
    fastest = fluid->ranks.max(fastest);
    const double share =
        static_cast<double>(fluid->ranks.sum(fast)) / std::max(static_cast<double>(fluid->total()), 1.0);
    if (share <= spray_share) continue;
    has_warned_ = true;
    return context_.log(
        LogLevel::warning,
        fmt::format(
            "step {}, t = {:.9g} s: the flow has outgrown its sound speed of {:.3g} m/s: {:.0f} % of '{}' is "
            "faster than {:.3g} m/s. Give flow a 'speed' of {:.3g} or more",
            context_.steps, context_.time, sound_speed, 100 * share, fluid->name(), limit, fastest));
  }
}

}  // namespace sphagnum
