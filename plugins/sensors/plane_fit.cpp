#include "plane_fit.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>

namespace sphagnum {

std::vector<double> plane_weights(std::span<const Vector> offsets, std::vector<double> weights) {
  using Eigen::Vector3d;
  const auto offset = [&](std::size_t k) { return Vector3d(offsets[k].data()); };
  Vector3d center = Vector3d::Zero();
  for (std::size_t k = 0; k < weights.size(); ++k) center += weights[k] * offset(k);
  Eigen::Matrix3d spread = Eigen::Matrix3d::Zero();
  for (std::size_t k = 0; k < weights.size(); ++k)
    spread += weights[k] * (offset(k) - center) * (offset(k) - center).transpose();
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> principal(spread);
  Vector3d lean = Vector3d::Zero();
  for (Eigen::Index k = 0; k < 3; ++k) {
    const Vector3d axis = principal.eigenvectors().col(k);
    // Less than a thousandth of the radius is rounding, not spread.
    const double variance = std::max(principal.eigenvalues()[k], 1e-6);
    // Noise grows with the distance from the centre, in standard deviations. That is 1.7 at a wall, and 4.3
    // across a gap of a further half spacing.
    const double deviations = std::abs(axis.dot(center)) / std::sqrt(variance);
    lean += std::clamp(2 - deviations / 4.5, 0.0, 1.0) * axis.dot(center) / variance * axis;
  }
  for (std::size_t k = 0; k < weights.size(); ++k) weights[k] *= 1 - lean.dot(offset(k) - center);
  return weights;
}

}  // namespace sphagnum
