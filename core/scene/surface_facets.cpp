#include "surface_facets.hpp"

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/large_vector.hpp>
#include <sphagnum/support/point_grid.hpp>
#include <utility>

namespace sphagnum {
namespace {

/// In spacings. Particles to this depth lie beneath every part of a slanted face.
constexpr double facet_reach = 1.3;
/// Facets that differ by more than 30 degrees meet at an edge.
constexpr double least_smooth_cosine = 0.866;

/// How far a point lies below a facet's plane, and how far beyond its edge.
std::pair<double, double> depth_and_overhang(const Facet& facet, const Vector& point) {
  const double depth = dot(facet.point - point, facet.normal);
  return {depth, std::max(length(point + depth * facet.normal - facet.point) - facet.radius, 0.0)};
}

}  // namespace

SurfaceFacets::SurfaceFacets(const World& world, std::vector<Facet> facets)
    : axes_(world.axes()), spacing_(*world.spacing), facets_(std::move(facets)) {
  for (const Facet& facet : facets_) ++cells_[cell_of(facet.point, 0)].count;
  std::uint32_t earlier = 0;
  for (Range& range : cells_.values()) {
    range.first = earlier;
    earlier += std::exchange(range.count, 0);
  }
  order_ = large_vector<std::uint32_t>(facets_.size());
  for (std::uint32_t k = 0; k < facets_.size(); ++k) {
    Range& range = cells_[cell_of(facets_[k].point, 0)];
    order_[range.first + range.count++] = k;
  }
}

CellIndex<> SurfaceFacets::cell_of(const Vector& point, double shift) const {
  CellIndex<> cell{};
  for (std::size_t axis = 0; axis < axes_; ++axis)
    cell.at(axis) = std::llround((point[axis] / spacing_ + shift) / (2 * facet_reach));
  return cell;
}

template <class Visit>
void SurfaceFacets::for_each_near(const Vector& point, const Visit& visit) const {
  const CellIndex<> low = cell_of(point, -facet_reach);
  for (std::size_t corner = 0; corner < std::size_t{1} << axes_; ++corner) {
    CellIndex<> cell = low;
    for (std::size_t axis = 0; axis < axes_; ++axis)
      cell.at(axis) += static_cast<std::int64_t>(corner >> axis & 1U);
    const Range* range = cells_.find(cell);
    if (range == nullptr) continue;
    for (const std::uint32_t index : std::span(order_).subspan(range->first, range->count)) {
      if (squared_length(facets_[index].point - point) < std::pow(facet_reach * spacing_, 2))
        visit(facets_[index]);
    }
  }
}

std::optional<Facet> SurfaceFacets::nearest(const Vector& point) const {
  std::optional<Facet> best;
  double least = std::numeric_limits<double>::infinity();
  for_each_near(point, [&](const Facet& facet) {
    const auto [depth, overhang] = depth_and_overhang(facet, point);
    const double distance = depth * depth + overhang * overhang;
    if (depth < 0 || distance >= least) return;
    least = distance;
    best = facet;
  });
  return best;
}

Facet SurfaceFacets::rounded(const Facet& own, const Vector& place) const {
  const auto weight_of = [&](const Facet& facet) {
    if (dot(facet.normal, own.normal) < least_smooth_cosine) return 0.0;
    return facet.radius *
           std::pow(1 - squared_length(facet.point - place) / std::pow(facet_reach * spacing_, 2), 2);
  };
  Vector normal{};
  for_each_near(place, [&](const Facet& facet) { normal = normal + weight_of(facet) * facet.normal; });
  normal = normal / length(normal);
  // On a sphere, a chord is at right angles to the mean of the normals at its ends.
  double rise = 0;
  double total = 0;
  double bend = 0;
  double spread = 1e-9 * std::pow(spacing_, 3);
  double squared_radii = 0;
  for_each_near(place, [&](const Facet& facet) {
    const double weight = weight_of(facet);
    const Vector chord = facet.point - place;
    rise += weight * dot(chord, facet.normal + normal);
    total += weight * dot(normal, facet.normal + normal);
    bend += weight * dot(chord, facet.normal - normal);
    spread += weight * squared_length(chord);
    squared_radii += weight * facet.radius * facet.radius;
  });
  // A facet lies at the surface's mean height, which is a third of its bulge below the top.
  rise += bend / spread * squared_radii / 3;
  return {place + rise / total * normal, normal};
}

Vector SurfaceFacets::ball_below(const Facet& own) const {
  Vector center = own.point - spacing_ / 2 * own.normal;
  for (std::size_t round = 0; round < axes_; ++round) {
    Vector push{};
    for_each_near(center, [&](const Facet& facet) {
      const auto [depth, overhang] = depth_and_overhang(facet, center);
      const double lack = spacing_ / 2 - depth;
      if (depth > -0.1 * spacing_ && overhang < 0.3 * spacing_ &&
          lack > std::max(length(push), 0.01 * spacing_) &&
          dot(facet.normal, own.normal) < least_smooth_cosine)
        push = -lack * facet.normal;
    });
    center = center + push;
  }
  return center;
}

std::vector<Vector> SurfaceFacets::inner_balls() const {
  std::vector<Vector> balls;
  for (const Facet& own : facets_) {
    bool is_curved = false;
    for_each_near(own.point, [&](const Facet& facet) {
      const double cosine = dot(facet.normal, own.normal);
      is_curved = is_curved || (cosine >= least_smooth_cosine && cosine < 0.9999);
    });
    // With one ball for each facet, a round body would roll as a polygon does, and lose speed at each corner.
    const double apart = spacing_ / (axes_ == 2 ? 6 : 2);
    const int rows = is_curved ? std::max(static_cast<int>(std::lround(2 * own.radius / apart)), 1) : 1;
    const bool is_upright = axes_ == 2 || std::abs(own.normal[2]) < 0.7;
    Vector along = cross(own.normal, is_upright ? Vector{0, 0, 1} : Vector{1, 0, 0});
    along = along / length(along);
    const auto offset = [&](int row) { return own.radius * (2 * row + 1 - rows) / rows; };
    for (int k = 0; k < (axes_ == 2 ? rows : rows * rows); ++k) {
      const Vector place = own.point + offset(k % rows) * along +
                           (axes_ == 2 ? 0 : offset(k / rows)) * cross(own.normal, along);
      balls.push_back(ball_below(is_curved ? rounded(own, place) : own));
    }
  }
  return balls;
}

std::vector<Facet> facets_around(const World& world, std::span<const Vector> points) {
  const double spacing = *world.spacing;
  const double reach = 2.5 * spacing;
  PointGrid grid(world.axes(), {}, reach, 2 * reach);
  grid.add(points);
  std::vector<Facet> facets;
  for (const Vector& point : points) {
    Vector inward{};
    double total = 0;
    grid.for_each_near(point, [&](const Vector& offset) {
      const double weight = std::pow(1 - length(offset) / reach, 2);
      inward = inward + weight * offset;
      total += weight;
    });
    // The outer layer of a lattice has a third of a spacing, and the next a thirtieth.
    if (length(inward) < 0.18 * spacing * total) continue;
    const Vector normal = inward / -length(inward);
    facets.push_back({point + spacing / 2 * normal, normal, spacing / 2});
  }
  return facets;
}

}  // namespace sphagnum
