#pragma once
// The part of a lattice's cell that lies in a shape. It asks only whether points are inside, so it serves
// every shape, and their unions and cuts.
#include <sphagnum/internal/true_shape.hpp>

namespace sphagnum {

using Inside = std::function<bool(const Vector&)>;

/// A flat patch of a surface.
struct Facet {
  Vector point{};
  /// Out of the shape.
  Vector normal{};
  double radius = 0;
};

struct CutCell {
  /// Of the cell's volume: exactly 1 if it is whole, and 0 if it is empty.
  double share = 0;
  Vector centroid{};
  std::vector<Piece> pieces;
  /// Those of the pieces' planes.
  std::vector<Facet> facets;

  bool is_whole() const { return share == 1; }
};

CutCell cut_cell(const World& world, const Inside& inside, const Vector& center);

}  // namespace sphagnum
