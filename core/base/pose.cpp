#include <sphagnum/solids.hpp>
#include <sphagnum/support/vectors.hpp>

namespace sphagnum {

Vector Pose::turned(const Vector& direction) const {
  Vector result{};
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column)
      result[row] += rotation[row][column] * direction[column];
  }
  return result;
}

Vector Pose::moved(const Vector& point) const { return center + turned(point - pivot); }

Vector Pose::unmoved(const Vector& point) const {
  Vector result = pivot;
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column)
      result[column] += rotation[row][column] * (point[row] - center[row]);
  }
  return result;
}

}  // namespace sphagnum
