#include "given_spacing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <sphagnum/support/vectors.hpp>

namespace sphagnum {
namespace {

/// Fewer points than this are single drops, and have no spacing.
constexpr std::size_t least_cloud = 8;
constexpr std::size_t sampled_points = 128;
/// Enough to average out the noise of a random cloud.
constexpr std::size_t many_neighbors = 256;

/// From one point to its nearest, itself included, by rising distance.
using Neighborhood = std::vector<Vector>;

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

Neighborhood neighborhood_of(const Vector& center, std::span<const Vector> points) {
  Neighborhood nearest;
  double reach_squared = std::numeric_limits<double>::infinity();
  const auto keep_nearest = [&] {
    std::ranges::sort(nearest, {}, squared_length);
    nearest.resize(std::min(nearest.size(), many_neighbors));
    reach_squared = squared_length(nearest.back());
  };
  for (const Vector& point : points) {
    const Vector offset = point - center;
    if (squared_length(offset) <= reach_squared) nearest.push_back(offset);
    if (nearest.size() == 4 * many_neighbors) keep_nearest();
  }
  keep_nearest();
  return nearest;
}

/// The side of the square or cube that each point has to itself, from the number density under the kernel
/// (1 - r²/R²)², which ends at the last neighbour. Nothing if the cloud does not fill that kernel: the
/// neighbours then lie to one side, or in a sheet.
std::optional<double> spacing_within(std::span<const Vector> neighbors, std::size_t axes) {
  const double radius_squared = squared_length(neighbors.back());
  if (radius_squared == 0) return 0;
  double sum = 0;
  Vector first_moment{};
  std::array<Vector, 3> second_moment{};
  for (const Vector& offset : neighbors) {
    const double weight = std::pow(1 - squared_length(offset) / radius_squared, 2);
    sum += weight;
    for (std::size_t row = 0; row < axes; ++row) {
      first_moment.at(row) += weight * offset.at(row);
      for (std::size_t column = 0; column < axes; ++column)
        second_moment.at(row).at(column) += weight * offset.at(row) * offset.at(column);
    }
  }
  // The second moment's eigenvalues are all equal in a full kernel, and this is their relative variance.
  const auto& [x, y, z] = second_moment;
  const auto dimensions = static_cast<double>(axes);
  const double anisotropy = dimensions * (squared_length(x) + squared_length(y) + squared_length(z)) /
                                std::pow(x[0] + y[1] + z[2], 2) -
                            1;
  // Within both limits, a face of the cloud takes less than about a twentieth from the sum.
  const double off_center = std::sqrt(squared_length(first_moment) / radius_squared) / sum;
  if (!(off_center < 0.04 && anisotropy < 0.012)) return {};
  const double integral = axes == 2 ? std::numbers::pi / 3 : 32 * std::numbers::pi / 105;
  return std::sqrt(radius_squared) * std::pow(integral / sum, 1 / dimensions);
}

struct MeasuredSpacing {
  double value;
  /// If not, it is only the distance to the nearest neighbour, which in an irregular cloud is as little as
  /// half the spacing.
  bool is_reliable;
};

MeasuredSpacing measure_spacing(std::span<const Vector> points, std::size_t axes) {
  std::vector<Neighborhood> sample;
  std::vector<double> gaps;
  for (std::size_t k = 0; k < std::min(points.size(), sampled_points); ++k) {
    // A prime stride visits the whole file, and does not follow the rows of a lattice.
    sample.push_back(neighborhood_of(points[k * 2'654'435'761U % points.size()], points));
    gaps.push_back(length(sample.back()[1]));
  }
  const double gap = median_of(gaps);
  const auto is_near_gap = [&](double other) { return std::abs(other - gap) <= 0.02 * gap; };
  // The smaller kernel fits into a cloud that is five points across.
  for (const std::size_t count : {many_neighbors, std::size_t{axes == 2 ? 25U : 58U}}) {
    std::vector<double> spacings;
    for (const Neighborhood& neighbors : sample) {
      if (neighbors.size() < count) continue;
      if (const auto spacing = spacing_within(std::span(neighbors).first(count), axes))
        spacings.push_back(*spacing);
    }
    if (spacings.size() <= sample.size() / 32) continue;
    const double spacing = median_of(spacings);
    // The median would hide a part of the cloud that is sparser, and so holds few of its points.
    double volume = 0;
    for (const double each : spacings) volume += std::pow(each, axes) / static_cast<double>(spacings.size());
    if (volume > 1.15 * std::pow(spacing, axes))
      return {std::pow(volume, 1 / static_cast<double>(axes)), true};
    // On a square lattice the gap is exact.
    return {is_near_gap(spacing) ? gap : spacing, true};
  }
  return {gap, std::ranges::all_of(gaps, is_near_gap)};
}

}  // namespace

void warn_of_other_spacing(const Context& context, const GroupDescription& group,
                           const Shape::Particles& particles, const Location& where) {
  const World& world = context.world;
  if (group.kind == GroupKind::points || particles.positions.size() < least_cloud) return;
  // Such a point is refused when the group gets its particles.
  if (std::ranges::any_of(particles.positions,
                          [](const Vector& point) { return !std::isfinite(squared_length(point)); }))
    return;
  const auto [spacing, is_reliable] = measure_spacing(particles.positions, world.axes());
  const double ratio = spacing / *world.spacing;
  const double mass_share = std::pow(ratio, -world.dimensions);
  // With masses of their own, it only matters that the kernel holds about the usual number of neighbours.
  const bool has_masses = particles.fields.contains("mass") || group.initial.find("mass") != nullptr;
  const bool is_too_wide = has_masses ? ratio > 1.25 : mass_share < 0.85;
  const bool is_too_close = !is_reliable ? ratio < 0.4 : has_masses ? ratio < 0.5 : mass_share > 1.15;
  if (!is_too_wide && !is_too_close) return;
  const std::string effect =
      spacing == 0 ? "most of them are listed more than once"
      : has_masses ? fmt::format("each has {:.2g} times the usual number of neighbours", mass_share)
                   : fmt::format("they get {:.2g} times the mass of the volume that they fill", mass_share);
  context.log(
      LogLevel::warning,
      fmt::format("{}: these points lie about {:.3g} m apart, but the scene's spacing is {:g} m, so {}; set "
                  "'spacing' to theirs, or check the file and its units",
                  where.text(), spacing, *world.spacing, effect));
}

}  // namespace sphagnum
