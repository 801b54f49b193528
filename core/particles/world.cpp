#include <algorithm>
#include <cmath>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/world.hpp>

namespace sphagnum {

void Box::take_in(const Box& other) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    min.at(axis) = std::min(min.at(axis), other.min.at(axis));
    max.at(axis) = std::max(max.at(axis), other.max.at(axis));
  }
}

Box Box::merged(const Ranks& ranks) const {
  const std::vector<double> all = ranks.max({-min[0], -min[1], -min[2], max[0], max[1], max[2]});
  return {{-all[0], -all[1], -all[2]}, {all[3], all[4], all[5]}};
}

Box box_around(const Array& points) {
  if (points.empty()) return Box::none();
  Box box;
  std::ranges::copy(reduce(points, Reduction::min).read_converted(), box.min.begin());
  std::ranges::copy(reduce(points, Reduction::max).read_converted(), box.max.begin());
  return box;
}

Vector World::up() const {
  const double strength = std::hypot(gravity[0], gravity[1], gravity[2]);
  if (strength == 0) return dimensions == 2 ? Vector{0, 1, 0} : Vector{0, 0, 1};
  return {-gravity[0] / strength, -gravity[1] / strength, -gravity[2] / strength};
}

Vector World::separation(const Vector& point, const Vector& other) const {
  Vector result{};
  for (std::size_t axis = 0; axis < axes(); ++axis) {
    const double direct = point[axis] - other[axis];
    result[axis] = period(axis) > 0 ? std::remainder(direct, period(axis)) : direct;
  }
  return result;
}

}  // namespace sphagnum
