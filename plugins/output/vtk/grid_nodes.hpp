#pragma once
#include "frame.hpp"
#include "territory.hpp"

namespace sphagnum {

/// The nodes of a `grid`, numbered in rows along x.
class GridNodes {
 public:
  GridNodes(const Context& context, const Options& options);

  const GridShape& shape() const { return shape_; }
  std::size_t count() const { return count_; }
  std::vector<std::uint32_t> numbers_in(const Territory& territory) const;
  /// Counted from the origin, as the particles' are.
  Array positions(std::span<const std::uint32_t> numbers) const;
  /// From the rows of each rank's nodes, to those of all nodes on the first rank. A node that no rank has
  /// holds NaN, or zero in an array of integers. Collective.
  void assemble(std::vector<std::uint32_t> numbers, std::vector<FrameArray>& arrays) const;

 private:
  Vector position(std::size_t number) const;

  const Context& context_;
  GridShape shape_;
  std::size_t count_ = 1;
};

}  // namespace sphagnum
