// Around sample particles, the solids' covariance tells a sheet from a post, and gives the sheet's thickness
// at any slant.
#include "thin_walls.hpp"

#include <algorithm>
#include <numbers>
#include <unordered_map>

#include <sphagnum/support/vectors.hpp>

namespace sphagnum {
namespace {

constexpr std::size_t most_samples = 4000;

/// The points around one, in spacings from it.
struct Spread {
  Vector center;
  double count = 0;
  Vector sum{};
  std::array<Vector, 3> products{};

  void add(const Vector& offset) {
    ++count;
    sum = sum + offset;
    for (std::size_t row = 0; row < 3; ++row) products[row] = products[row] + offset[row] * offset;
  }

  /// How many rows of a lattice would spread as much along each principal axis, the least first. The
  /// eigenvalues are by Smith's formula (1961).
  Vector widths() const {
    std::array<Vector, 3> matrix{};
    for (std::size_t row = 0; row < 3; ++row)
      matrix[row] = 1 / count * (products[row] - sum[row] / count * sum);
    const double mean = (matrix[0][0] + matrix[1][1] + matrix[2][2]) / 3;
    for (std::size_t row = 0; row < 3; ++row) matrix[row][row] -= mean;
    const double size =
        std::sqrt((dot(matrix[0], matrix[0]) + dot(matrix[1], matrix[1]) + dot(matrix[2], matrix[2])) / 6) +
        1e-12;
    const double cosine = dot(matrix[0], cross(matrix[1], matrix[2])) / (2 * size * size * size);
    Vector result{};
    for (std::size_t k = 0; k < 3; ++k) {
      const double angle =
          std::acos(std::clamp(cosine, -1.0, 1.0)) + 2 * std::numbers::pi * static_cast<double>(k + 1);
      result[k] = std::sqrt(12 * (mean + 2 * size * std::cos(angle / 3)) + 1);
    }
    return result;
  }
};

/// Samples, listed in each cell that their reach touches.
class SampleCells {
 public:
  SampleCells(const World& world, double reach) : world_(world), reach_(reach) {}

  void add(const Vector& point, std::size_t sample, std::size_t axis = 0) {
    if (axis == world_.axes()) {
      std::vector<std::size_t>& list = cells_[key_of(point)];
      if (list.empty() || list.back() != sample) list.push_back(sample);
      return;
    }
    const double period = world_.period(axis);
    for (const double turn : {0.0, -period, period}) {
      for (const double step : {-reach_, 0.0, reach_}) {
        Vector moved = point;
        moved[axis] += turn + step;
        const double place = moved[axis] + world_.origin[axis] - world_.periodic.min[axis];
        if (period == 0 || (place > -reach_ && place < period + reach_)) add(moved, sample, axis + 1);
      }
      if (period == 0) break;
    }
  }

  std::span<const std::size_t> near(const Vector& point) const {
    const auto found = cells_.find(key_of(point));
    return found == cells_.end() ? std::span<const std::size_t>() : found->second;
  }

 private:
  std::uint64_t key_of(const Vector& point) const {
    std::uint64_t key = 0;
    for (const double part : point)
      key = key * 1'000'003 + static_cast<std::uint64_t>(std::llrint(part / reach_));
    return key;
  }

  const World& world_;
  double reach_;
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> cells_;
};

}  // namespace

std::optional<ThinPart> find_thin_part(const World& world, double support, std::span<const Vector> wall,
                                       std::span<const std::vector<Vector>> solids) {
  const double spacing = *world.spacing;
  const double layers = support / spacing;
  const double reach = 1.3 * support;
  const std::size_t samples = std::min(wall.size(), most_samples);
  std::vector<Spread> spreads;
  SampleCells cells(world, reach);
  for (std::size_t k = 0; k < samples; ++k) {
    // One from each stretch, and not at even steps, which could fall on one column of a lattice.
    const std::size_t first = k * wall.size() / samples;
    const std::size_t index = first + k * 2'654'435'761U % 65521 % ((k + 1) * wall.size() / samples - first);
    cells.add(spreads.emplace_back(wall[index]).center, k);
  }
  const bool is_periodic = world.periods() != Vector{};
  for (const std::vector<Vector>& solid : solids) {
    for (const Vector& point : solid) {
      for (const std::size_t k : cells.near(point)) {
        const Vector offset =
            is_periodic ? world.separation(point, spreads[k].center) : point - spreads[k].center;
        if (dot(offset, offset) < reach * reach) spreads[k].add(1 / spacing * offset);
      }
    }
  }
  std::vector<ThinPart> parts;
  double area = 0;
  for (const Spread& spread : spreads) {
    const Vector widths = spread.widths();
    const double thickness = widths[3 - world.axes()];
    if (thickness > layers - 0.55 || widths[4 - world.axes()] < 1.7 * layers) continue;
    parts.push_back({spread.center, std::round(thickness) * spacing});
    area += static_cast<double>(wall.size()) / static_cast<double>(samples) / thickness;
  }
  // The tip of a wedge is thin too, but is little of it.
  const bool is_much =
      10 * parts.size() > samples || (area > std::pow(3 * layers, world.dimensions - 1) && parts.size() >= 4);
  if (parts.empty() || !is_much) return {};
  // The median, since a sheet seems thicker near a corner.
  std::ranges::stable_sort(parts, {}, &ThinPart::thickness);
  return parts[parts.size() / 2];
}

}  // namespace sphagnum
