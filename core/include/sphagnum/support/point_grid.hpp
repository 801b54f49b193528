#pragma once
#include <span>
#include <sphagnum/support/cell_map.hpp>
#include <sphagnum/support/vectors.hpp>

namespace sphagnum {

/// Finds on the host the points that are nearer to a place than `reach`, across periodic boundaries too.
/// Points and places must lie within the periodic ranges, and `reach` must not exceed a period.
class PointGrid {
 public:
  /// `periodic` is as in `World`, but in the points' coordinates. `cell_width` affects only speed and order:
  /// about five times the points' spacing is best.
  PointGrid(std::size_t axes, const Box& periodic, double reach, double cell_width)
      : axes_(axes), periodic_(periodic), reach_(reach), cell_width_(cell_width) {}

  void add(std::span<const Vector> points);

  bool has_point_near(const Vector& place) const;

  /// Calls `visit` with the offset from `place` to each point or periodic image within reach, in an order
  /// that is the same on every run.
  template <class Visit>
  void for_each_near(const Vector& place, const Visit& visit) const {
    any_near(place, [&](const Vector& offset) {
      visit(offset);
      return false;
    });
  }

 private:
  CellIndex<> cell_of(const Vector& point, double shift = 0) const;
  /// Adds the point, and its images beyond the boundaries of `axis` and of the later axes.
  void add_with_images(const Vector& point, std::size_t axis);

  /// Stops at the first offset within reach that passes `test`.
  template <class Test>
  bool any_near(const Vector& place, const Test& test) const {
    if (cells_.empty()) return false;
    const double reach_squared = reach_ * reach_;
    const CellIndex<> low = cell_of(place, -reach_);
    const CellIndex<> high = cell_of(place, reach_);
    for (CellIndex<> cell = low; cell[2] <= high[2]; ++cell[2]) {
      for (cell[1] = low[1]; cell[1] <= high[1]; ++cell[1]) {
        for (cell[0] = low[0]; cell[0] <= high[0]; ++cell[0]) {
          const auto found = cells_.find(cell);
          if (found == cells_.end()) continue;
          for (const Vector& point : found->second) {
            const Vector offset = point - place;
            if (squared_length(offset) < reach_squared && test(offset)) return true;
          }
        }
      }
    }
    return false;
  }

  std::size_t axes_;
  Box periodic_;
  double reach_;
  double cell_width_;
  CellMap<std::vector<Vector>> cells_;
};

}  // namespace sphagnum
