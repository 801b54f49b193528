#pragma once
#include <sphagnum/support/cell_map.hpp>

#include "cut_cell.hpp"

namespace sphagnum {

/// The cells of a shape's lattice that its surface cuts.
class Rim {
 public:
  using Site = CellIndex<>;

  /// `points` are this rank's part of those that are inside. Every rank gets the whole rim. It is empty if
  /// the points are no lattice. If `allows_threads`, several threads call `inside`. Collective.
  Rim(const World& world, const Ranks& ranks, const Inside& inside, bool allows_threads,
      std::span<const Vector> points);

  bool is_on_lattice() const { return is_on_lattice_; }
  Site site_of(const Vector& point) const;
  Vector center_of(const Site& site) const;
  /// The sites that touch one, at a corner too, and itself.
  std::vector<Site> around(const Site& site) const;

  /// Those that are neither whole nor empty.
  std::map<Site, CutCell> cells;
  /// The sides between whole cells and empty ones.
  std::vector<Facet> sides;

 private:
  /// Those of `sites` that have a side towards a site which is not inside.
  std::vector<Site> outermost(const std::vector<Site>& sites, const Inside& inside) const;
  /// Finds the `cells` among the sites that touch the `outer` ones, and the `sides` of those.
  void cut_around(const World& world, const std::vector<Site>& outer, const Inside& inside);

  bool allows_threads_;
  std::size_t axes_;
  double spacing_;
  Vector anchor_{};
  bool is_on_lattice_ = false;
};

}  // namespace sphagnum
