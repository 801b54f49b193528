#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// Sums over particles on all ranks, and their box. Positions count from the origin. These are the rows of
/// totals.cl.
struct Sums {
  std::array<double, 4> position{};
  std::array<double, 4> moment_and_mass{};
  std::array<double, 4> momentum_and_energy{};
  std::array<double, 4> low{};
  std::array<double, 4> high{};
};

Sums sum_on_device(const Group& group);
/// The same for some of this rank's particles.
Sums sum_on_host(const Group& group, std::span<const std::size_t> indices);
/// A body's particles have the mass of the fluid that they displace, so its own sums come from its state.
void take_from_bodies(const Context& context, const Group& bodies, Sums& sums);

/// The masses of all of this rank's particles, or zeros if they have none.
std::vector<double> masses_of(const Group& group);

/// The angles of a motion table, which are about x, then y, then z; and their values.
std::vector<std::string> angle_columns(int dimensions);
std::vector<double> angles_of(int dimensions, const Pose& pose);

}  // namespace sphagnum
