#pragma once
// Arithmetic on `Vector`, on the host. Only headers of `support` may include this one, so that it cannot
// clash with the operators and names of a program that does not ask for it.
#include <algorithm>
#include <cmath>
#include <sphagnum/world.hpp>

namespace sphagnum {

inline Vector operator+(const Vector& a, const Vector& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Vector operator-(const Vector& a, const Vector& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline Vector operator*(double factor, const Vector& a) {
  return {factor * a[0], factor * a[1], factor * a[2]};
}
inline Vector operator/(const Vector& a, double divisor) {
  return {a[0] / divisor, a[1] / divisor, a[2] / divisor};
}
inline double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline double squared_length(const Vector& a) { return dot(a, a); }
inline double length(const Vector& a) { return std::sqrt(squared_length(a)); }
inline Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// Grows a box until it holds a point.
inline void widen(Box& box, const Vector& point) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.min[axis] = std::min(box.min[axis], point[axis]);
    box.max[axis] = std::max(box.max[axis], point[axis]);
  }
}

}  // namespace sphagnum
