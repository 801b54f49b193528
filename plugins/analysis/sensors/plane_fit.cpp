#include "plane_fit.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>

namespace sphagnum {

std::vector<double> fit_planes(std::span<const Sample> samples, double trust) {
  using Eigen::Matrix3d;
  using Eigen::Vector3d;
  double total = 0;
  for (const Sample& sample : samples) total += sample.weight;
  const auto mean_of = [&]<class Value>(Value sum, const auto& term) {
    for (const Sample& sample : samples) sum += sample.weight / total * term(sample);
    return sum;
  };
  const Vector3d center =
      mean_of(Vector3d(0, 0, 0), [](const Sample& sample) { return Vector3d(sample.offset.data()); });
  const auto arm = [&](const Sample& sample) -> Vector3d { return Vector3d(sample.offset.data()) - center; };
  const Eigen::SelfAdjointEigenSolver<Matrix3d> spread(
      mean_of(Matrix3d(Matrix3d::Zero()),
              [&](const Sample& sample) -> Matrix3d { return arm(sample) * arm(sample).transpose(); }));
  // To standard deviations along the principal axes. Less than a thousandth of the radius is rounding.
  const Matrix3d standardize = spread.eigenvalues().cwiseMax(1e-6).cwiseSqrt().cwiseInverse().asDiagonal() *
                               spread.eigenvectors().transpose();
  // Noise grows with the distance from the centre. That is 1.7 deviations at a wall, and 4.3 across a gap of
  // a further half spacing.
  Vector3d lever = -standardize * center;
  for (double& deviations : lever) deviations *= std::clamp(2 - std::abs(deviations) / 4.5, 0.0, 1.0);

  std::vector<double> heights(samples[0].values.size());
  for (std::size_t part = 0; part < heights.size(); ++part) {
    const double mean = mean_of(0.0, [&](const Sample& sample) { return sample.values[part]; });
    const double variance =
        mean_of(0.0, [&](const Sample& sample) { return std::pow(sample.values[part] - mean, 2); });
    const Vector3d slope = standardize * mean_of(Vector3d(0, 0, 0), [&](const Sample& sample) -> Vector3d {
                             return (sample.values[part] - mean) * arm(sample);
                           });
    const double explained = variance > 0 ? slope.squaredNorm() / variance : 0;
    heights[part] = mean + trust * explained * slope.dot(lever);
  }
  return heights;
}

}  // namespace sphagnum
