#pragma once
// Eigen serves for tensors of inertia and rotations, and these convert to and from it. Sums and products of
// plain vectors need no conversion: they are in <sphagnum/support/vectors.hpp>.
#include <Eigen/Core>
#include <Eigen/Geometry>
#include <sphagnum/support/vectors.hpp>

namespace sphagnum {

using Vector3 = Eigen::Vector3d;
using Matrix3 = Eigen::Matrix3d;
using Rows = std::array<Vector, 3>;

inline Vector3 to_eigen(const Vector& vector) { return {vector[0], vector[1], vector[2]}; }
inline Vector to_vector(const Vector3& vector) { return {vector.x(), vector.y(), vector.z()}; }

inline Matrix3 to_eigen(const Rows& rows) {
  Matrix3 matrix;
  for (int row = 0; row < 3; ++row) matrix.row(row) = to_eigen(rows.at(static_cast<std::size_t>(row)));
  return matrix;
}

inline Rows to_rows(const Matrix3& matrix) {
  return {to_vector(matrix.row(0)), to_vector(matrix.row(1)), to_vector(matrix.row(2))};
}

/// The tensor of inertia of a unit mass at the end of an arm.
inline Matrix3 inertia_of(const Vector3& arm) {
  return arm.squaredNorm() * Matrix3::Identity() - arm * arm.transpose();
}

}  // namespace sphagnum
