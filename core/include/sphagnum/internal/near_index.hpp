#pragma once
// Internal to the library.
#include <bit>
#include <numeric>
#include <sphagnum/support/cell_map.hpp>
#include <sphagnum/support/vectors.hpp>
#include <sphagnum/world.hpp>

namespace sphagnum {

/// From the nearest image of `other` to `point`. It is World::separation, for inner loops.
inline Vector offset_between(const Vector& point, const Vector& other, const Vector& periods) {
  Vector offset = point - other;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (periods[axis] > 0) offset[axis] -= periods[axis] * std::nearbyint(offset[axis] / periods[axis]);
  }
  return offset;
}

/// Finds which of some points are within a reach of a place. It is built with one counting sort.
class NearIndex {
 public:
  /// A point, and the number by which it is known.
  using Entry = std::pair<Vector, std::uint32_t>;

  /// No search may go beyond `greatest_reach`.
  NearIndex(const World& world, std::span<const Entry> entries, double greatest_reach)
      : axes_(world.axes()),
        periods_(world.periods()),
        starts_(std::bit_ceil(entries.size() + 1) + 1),
        entries_(entries.size()) {
    const double width = 0.75 * greatest_reach;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      counts_[axis] = static_cast<std::int64_t>(periods_[axis] / width);
      scales_[axis] = counts_[axis] > 0 ? static_cast<double>(counts_[axis]) / periods_[axis] : 1 / width;
    }
    std::vector<std::uint32_t> buckets(entries.size());
    for (std::size_t k = 0; k < entries.size(); ++k)
      ++starts_[buckets[k] = bucket_of(cell_of(entries[k].first, 0))];
    std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
    for (std::size_t k = entries.size(); k-- > 0;) entries_[--starts_[buckets[k]]] = entries[k];
  }

  /// Calls `visit` with the number of each point and its offset from the place. It may do so twice for one.
  template <class Visit>
  void for_each_near(const Vector& place, double reach, const Visit& visit) const {
    const CellIndex<> low = cell_of(place, -reach);
    const CellIndex<> high = cell_of(place, reach);
    for (CellIndex<> cell = low; cell[2] <= high[2]; ++cell[2]) {
      for (cell[1] = low[1]; cell[1] <= high[1]; ++cell[1]) {
        for (cell[0] = low[0]; cell[0] <= high[0]; ++cell[0]) {
          const std::uint32_t bucket = bucket_of(cell);
          for (std::uint32_t k = starts_[bucket]; k < starts_[bucket + 1]; ++k) {
            const Vector offset = offset_between(entries_[k].first, place, periods_);
            if (squared_length(offset) < reach * reach) visit(entries_[k].second, offset);
          }
        }
      }
    }
  }

 private:
  CellIndex<> cell_of(const Vector& point, double shift) const {
    CellIndex<> cell{};
    for (std::size_t axis = 0; axis < axes_; ++axis)
      cell[axis] = static_cast<std::int64_t>(std::floor((point[axis] + shift) * scales_[axis]));
    return cell;
  }

  /// Cells along x have buckets in a row.
  std::uint32_t bucket_of(CellIndex<> cell) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (counts_[axis] > 0) cell[axis] = (cell[axis] % counts_[axis] + counts_[axis]) % counts_[axis];
    }
    const auto hash = static_cast<std::size_t>(cell[0] + cell[1] * 19'349'663 + cell[2] * 83'492'791);
    return static_cast<std::uint32_t>(hash & (starts_.size() - 2));
  }

  std::size_t axes_;
  Vector periods_;
  /// Of the cells along each periodic axis, and for each metre.
  CellIndex<> counts_{};
  Vector scales_{};
  std::vector<std::uint32_t> starts_;
  std::vector<Entry> entries_;
};

}  // namespace sphagnum
