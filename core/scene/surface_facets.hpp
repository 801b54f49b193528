#pragma once
#include <sphagnum/internal/tiled_map.hpp>

#include "cut_cell.hpp"

namespace sphagnum {

/// The surface of a solid, for what lies within about a spacing of it.
class SurfaceFacets {
 public:
  SurfaceFacets(const World& world, std::vector<Facet> facets);

  /// Nothing if the point is deep in the solid.
  std::optional<Facet> nearest(const Vector& point) const;
  /// The centres of balls, one spacing across, that line it from within.
  std::vector<Vector> inner_balls() const;

 private:
  /// A cell's part of `order_`.
  struct Range {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  CellIndex<> cell_of(const Vector& point, double shift) const;
  template <class Visit>
  void for_each_near(const Vector& point, const Visit& visit) const;
  /// The point of the smooth surface through the facets that is nearest to a place on one of them.
  Facet rounded(const Facet& own, const Vector& place) const;
  /// At an edge, the ball gives way to the other face.
  Vector ball_below(const Facet& own) const;

  std::size_t axes_;
  double spacing_;
  std::vector<Facet> facets_;
  /// The facets' indices, cell after cell.
  std::vector<std::uint32_t> order_;
  TiledMap<Range> cells_;
};

/// For particles that come without a shape: a facet half a spacing outside each that has others on one side
/// only.
std::vector<Facet> facets_around(const World& world, std::span<const Vector> points);

}  // namespace sphagnum
