#include <sphagnum/support/plane_axes.hpp>

#include <sphagnum/support/vectors.hpp>

namespace sphagnum {
namespace {

std::size_t longest_axis(const Vector& vector) {
  const auto* longest = std::ranges::max_element(vector, {}, [](double part) { return std::abs(part); });
  return static_cast<std::size_t>(longest - vector.begin());
}

/// Rows count from the low corner, as those of a box do.
Vector rising_unit(const Vector& vector) {
  return std::copysign(1 / length(vector), vector[longest_axis(vector)]) * vector;
}

}  // namespace

std::array<Vector, 3> plane_axes(const World& world, const Vector& normal) {
  if (world.dimensions == 2) return {normal, rising_unit({-normal[1], normal[0], 0}), Vector{}};
  Vector upright{};
  const std::size_t up = longest_axis(world.up());
  upright.at(std::abs(normal.at(up)) < 1 - 1e-9 ? up : (up + 1) % 3) = 1;
  const Vector level = rising_unit(cross(upright, normal));
  return {normal, level, rising_unit(cross(normal, level))};
}

}  // namespace sphagnum
