#include <sphagnum/solids.hpp>

namespace sphagnum {

Vector Pose::turned(const Vector& direction) const {
  Vector result{};
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column)
      result[row] += rotation[row][column] * direction[column];
  }
  return result;
}

Vector Pose::moved(const Vector& point) const {
  const Vector arm = turned({point[0] - pivot[0], point[1] - pivot[1], point[2] - pivot[2]});
  return {center[0] + arm[0], center[1] + arm[1], center[2] + arm[2]};
}

Vector Pose::unmoved(const Vector& point) const {
  Vector result = pivot;
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column)
      result[column] += rotation[row][column] * (point[row] - center[row]);
  }
  return result;
}

}  // namespace sphagnum
