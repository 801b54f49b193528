#include "jumps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "runaway.hpp"
#include "steering.hpp"

namespace sphagnum {
namespace {

/// A wall's pose about its centre, at a time.
using Moment = Steering;

Moment moment_of(const Solid& wall, double time) { return {about(wall.center, wall.motion(time)), time}; }

[[noreturn]] void refuse_jump(const Solid& wall, double distance, double time, const std::string& remedy) {
  throw InputError(wall.motion_where,
                   fmt::format("this motion makes '{}' jump by {:.3g} m at t = {:.6g} s; {}",
                               wall.group->name(), distance, time, remedy));
}

/// Halves a stretch of time for as long as the rates at its ends do not explain the way between them. A
/// continuous motion is explained in the end, however fast it is, but a jump remains when no time is left.
void search_for_jump(const World& world, const Solid& wall, const Moment& first, const Moment& last) {
  const double slack = place_slack(world, wall);
  std::vector<std::pair<Moment, Moment>> stretches{{first, last}};
  // Enough for a few jumps. A motion that needs more is too fast to search now, and is searched step by step.
  for (int halving = 0; halving < 256 && !stretches.empty(); ++halving) {
    const auto [begin, end] = stretches.back();
    stretches.pop_back();
    if (distance_between(world, wall, begin.at(end.time), end.pose) <= slack &&
        distance_between(world, wall, end.at(begin.time), begin.pose) <= slack)
      continue;
    const double distance = distance_between(world, wall, begin.pose, end.pose);
    if (end.time - begin.time > 1e-13 * std::max(std::abs(end.time), last.time - first.time)) {
      const Moment middle = moment_of(wall, std::midpoint(begin.time, end.time));
      stretches.insert(stretches.end(), {{middle, end}, {begin, middle}});
    } else if (distance > slack) {
      refuse_jump(wall, distance, begin.time,
                  "a wall must move without a break, so spread that over some time, as with smoothstep()");
    }
  }
}

/// A table cannot give two places for one time, so a jump is written as two rows that all but share theirs.
void refuse_close_rows(const Context& context, const Solid& wall) {
  const World& world = context.world;
  // A scheme without a sound speed gets that of water.
  const double fastest = runaway_speed(context).value_or(1500);
  const std::vector<double>& times = wall.motion_rows;
  for (std::size_t row = 1; row < times.size(); ++row) {
    const double begin = std::max(times[row - 1], world.start_time);
    const double end = std::min(times[row], world.end_time);
    if (end <= begin) continue;
    const double distance =
        distance_between(world, wall, moment_of(wall, begin).pose, moment_of(wall, end).pose);
    // With room for the rounding of the times.
    if (distance <= std::max(1.001 * fastest * (end - begin), place_slack(world, wall))) continue;
    refuse_jump(wall, distance, begin,
                fmt::format("the table's next row follows after only {:.3g} s, which takes {:.3g} m/s. Give "
                            "the move more time",
                            end - begin, distance / (end - begin)));
  }
}

}  // namespace

void refuse_jumps(const Context& context, const Solid& wall) {
  const World& world = context.world;
  refuse_close_rows(context, wall);
  constexpr int stretches = 4096;
  Moment begin = moment_of(wall, world.start_time);
  for (int stretch = 1; stretch <= stretches && begin.time < world.end_time; ++stretch) {
    // Of uneven lengths, so that no square wave jumps there and back in all of them.
    const double share = std::min((stretch + std::fmod(stretch * std::numbers::phi, 1)) / stretches, 1.0);
    const Moment end = moment_of(wall, std::lerp(world.start_time, world.end_time, share));
    search_for_jump(world, wall, begin, end);
    begin = end;
  }
}

double follow_motion(const Context& context, const Solid& wall, const Pose& now, double longest) {
  const World& world = context.world;
  if (!world.spacing) return longest;
  const auto moment_after = [&](double step) {
    return moment_of(wall, std::min(context.time + step, world.end_time));
  };
  Moment end = moment_after(longest);
  search_for_jump(world, wall, {now, context.time}, end);
  // The present speed has set the step for a quarter of a spacing, but a sudden start would pass unnoticed.
  while (distance_between(world, wall, now, end.pose) > *world.spacing / 2 && end.time > context.time) {
    longest = std::min(longest, end.time - context.time) / 2;
    end = moment_after(longest);
  }
  return longest;
}

}  // namespace sphagnum
