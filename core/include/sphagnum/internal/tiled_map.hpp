#pragma once
// Internal to the library.
#include <limits>
#include <span>
#include <sphagnum/support/cell_map.hpp>
#include <vector>

namespace sphagnum {

/// A sparse grid like `CellMap`, for millions of visits to cells that mostly lie next to the one before. It
/// hashes tiles of 64 cells, so its table stays small, and a visit to the same tile needs no search.
template <class Value, std::size_t Axes = 3>
class TiledMap {
  static_assert(Axes == 2 || Axes == 3);

 public:
  /// Adds a default value if the cell has none. That may move the other values.
  Value& operator[](const CellIndex<Axes>& cell) {
    const CellIndex<Axes> tile = tile_of(cell);
    if (tiles_.empty() || !IsSameTile()(tile, last_tile_)) {
      last_number_ = numbers_.try_emplace(tile, tiles_.size()).first->second;
      last_tile_ = tile;
      if (last_number_ == tiles_.size()) tiles_.emplace_back().fill(absent);
    }
    std::uint32_t& place = tiles_[last_number_][slot_of(cell)];
    if (place == absent) {
      place = static_cast<std::uint32_t>(values_.size());
      values_.emplace_back();
    }
    return values_[place];
  }

  /// Null if the cell has no value. Several threads may call it at once.
  const Value* find(const CellIndex<Axes>& cell) const {
    const auto found = numbers_.find(tile_of(cell));
    if (found == numbers_.end()) return nullptr;
    const std::uint32_t place = tiles_[found->second][slot_of(cell)];
    return place == absent ? nullptr : &values_[place];
  }

  /// In the order in which their cells were first visited.
  std::span<Value> values() { return values_; }
  std::span<const Value> values() const { return values_; }

 private:
  static constexpr std::size_t bits_for_axis = 6 / Axes;
  static constexpr std::uint32_t absent = std::numeric_limits<std::uint32_t>::max();

  /// The `==` of arrays calls memcmp, which takes longer than the rest of a search.
  struct IsSameTile {
    bool operator()(const CellIndex<Axes>& one, const CellIndex<Axes>& other) const {
      return one[0] == other[0] && one[1] == other[1] && one[Axes - 1] == other[Axes - 1];
    }
  };

  static CellIndex<Axes> tile_of(const CellIndex<Axes>& cell) {
    if constexpr (Axes == 2) {
      return {cell[0] >> bits_for_axis, cell[1] >> bits_for_axis};
    } else {
      return {cell[0] >> bits_for_axis, cell[1] >> bits_for_axis, cell[2] >> bits_for_axis};
    }
  }
  static std::size_t slot_of(const CellIndex<Axes>& cell) {
    constexpr std::size_t width = std::size_t{1} << bits_for_axis;
    std::size_t slot = 0;
    for (const std::int64_t number : cell) slot = slot * width + static_cast<std::size_t>(number) % width;
    return slot;
  }

  /// Each tile's place in `tiles_`.
  std::unordered_map<CellIndex<Axes>, std::size_t, CellHash, IsSameTile> numbers_;
  /// For each cell of each tile, its place in `values_`.
  std::vector<std::array<std::uint32_t, 64>> tiles_;
  std::vector<Value> values_;
  CellIndex<Axes> last_tile_{};
  std::size_t last_number_ = 0;
};

}  // namespace sphagnum
