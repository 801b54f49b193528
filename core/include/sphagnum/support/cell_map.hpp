#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>

namespace sphagnum {

/// A cell of an unbounded grid, by its number along each axis.
template <std::size_t Axes = 3>
using CellIndex = std::array<std::int64_t, Axes>;

struct CellHash {
  template <std::size_t Axes>
  std::size_t operator()(const CellIndex<Axes>& cell) const {
    std::size_t hash = 0;
    for (const std::int64_t number : cell) hash = hash * 1'000'003 + static_cast<std::size_t>(number);
    return hash;
  }
};

/// A sparse grid on the host, which stores only the cells in use. The order of its entries differs between
/// standard libraries, so no result may depend on it.
template <class Value, std::size_t Axes = 3>
using CellMap = std::unordered_map<CellIndex<Axes>, Value, CellHash>;

}  // namespace sphagnum
