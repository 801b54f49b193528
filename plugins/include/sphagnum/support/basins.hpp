#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

struct Leak {
  const Group* fluid;
  /// From the origin.
  Vector place;
};

struct Survey {
  /// The most that any fluid stands above the lowest place to which it can flow.
  double height = 0;
  /// A hole below the fluid's level, or a rim too low to hold all of it.
  std::optional<Leak> leak;
};

/// Follows the fluids downhill between the particles of the `solids`.
Survey survey_basins(const Context& context, const Groups& fluids,
                     std::span<const std::vector<Vector>> solids);

/// What the walls around a point can hold, in particles.
struct Room {
  double capacity = 0;
  /// The part of that which the fluids fill already.
  double taken = 0;
  /// If not, more fluid would run over a rim.
  bool is_closed = true;
};

/// It gives nothing if fluid from that point would just run off.
std::optional<Room> room_around(const Context& context, const Vector& point,
                                std::span<const std::vector<Vector>> solids);

}  // namespace sphagnum
