// Around sample particles, the solids' covariance tells a sheet from a post, and gives the sheet's thickness
// at any slant.
#include "thin_walls.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>

namespace sphagnum {
namespace {

constexpr std::size_t most_samples = 4000;
/// The radius around a sample in which solids count, in supports.
constexpr double sample_reach = 1.3;

/// One index from the `k`th of `samples` stretches of `count`. Even steps could all fall on one column of a
/// lattice, so a hash chooses it.
std::size_t sample_index(std::size_t k, std::size_t samples, std::size_t count) {
  const std::size_t first = k * count / samples;
  const std::size_t end = (k + 1) * count / samples;
  return first + k * 2'654'435'761U % 65521 % (end - first);
}

}  // namespace

ThinWallSearch::ThinWallSearch(const World& world, double support,
                               std::span<const std::vector<Vector>> solids)
    : world_(world),
      support_(support),
      solids_(world.axes(), {world.periodic.min - world.origin, world.periodic.max - world.origin},
              sample_reach * support, sample_reach * support) {
  for (const std::vector<Vector>& solid : solids) solids_.add(solid);
}

Vector ThinWallSearch::widths_around(const Vector& particle) const {
  double count = 0;
  Eigen::Vector3d sum = Eigen::Vector3d::Zero();
  Eigen::Matrix3d products = Eigen::Matrix3d::Zero();
  solids_.for_each_near(particle, [&](const Vector& to_neighbor) {
    const Eigen::Vector3d offset(to_neighbor.data());
    ++count;
    sum += offset;
    products.noalias() += offset * offset.transpose();
  });
  const Eigen::Vector3d mean = sum / count;
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
  solver.computeDirect(products / count - mean * mean.transpose(), Eigen::EigenvaluesOnly);
  // Across n rows of a lattice, the variance is (n^2 - 1) / 12 squared spacings.
  const Eigen::Array3d variances = solver.eigenvalues() / std::pow(*world_.spacing, 2);
  const Eigen::Array3d rows = (12 * variances + 1).sqrt();
  return {rows[0], rows[1], rows[2]};
}

std::optional<ThinPart> ThinWallSearch::find_in(std::span<const Vector> wall) const {
  const double spacing = *world_.spacing;
  const double layers = support_ / spacing;
  const std::size_t samples = std::min(wall.size(), most_samples);
  // In 2-D, the least width is the one out of the plane.
  const std::size_t across = 3 - world_.axes();
  std::vector<ThinPart> parts;
  double thin_area = 0;
  for (std::size_t k = 0; k < samples; ++k) {
    const Vector& particle = wall[sample_index(k, samples, wall.size())];
    const Vector widths = widths_around(particle);
    const double thickness = widths[across];
    const bool is_thick = thickness > layers - 0.55;
    const bool is_post_or_edge = widths[across + 1] < 1.7 * layers;
    if (is_thick || is_post_or_edge) continue;
    parts.push_back({particle, std::round(thickness) * spacing});
    thin_area += static_cast<double>(wall.size()) / static_cast<double>(samples) / thickness;
  }
  // The tip of a wedge is thin too, but is a small part of it.
  const bool is_large_share = 10 * parts.size() > samples;
  const bool is_large_area = thin_area > std::pow(3 * layers, world_.dimensions - 1) && parts.size() >= 4;
  if (!is_large_share && !is_large_area) return {};
  // The median, since a sheet seems thicker near a corner.
  std::ranges::stable_sort(parts, {}, &ThinPart::thickness);
  return parts[parts.size() / 2];
}

}  // namespace sphagnum
