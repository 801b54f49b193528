#pragma once
#include "geometry.hpp"

namespace sphagnum::mesh {

/// A hierarchy of boxes over a surface's triangles, for the questions that filling asks.
class TriangleTree {
 public:
  struct Crossing {
    /// The coordinate along the line's axis.
    double place;
    std::uint32_t triangle;
  };

  struct Foot {
    Vector point;
    std::uint32_t triangle;
    /// How much of a turn about the point the triangle takes: 2 pi on its face, pi on an edge, or a corner's
    /// angle.
    double angle;
  };

  /// The surface must have triangles, and outlive the tree.
  explicit TriangleTree(const Surface& surface);

  const Box& bounds() const { return nodes_[0].box; }
  /// Where the ray from `start` along an axis meets triangles, in no order. Through an edge or a vertex it
  /// counts as if it had been moved aside a little, so a whole line crosses a closed surface an even number
  /// of times.
  std::vector<Crossing> crossings(const Vector& start, std::size_t axis) const;
  bool is_within(const Vector& point, double distance) const;
  /// The nearest point of the surface, once for each triangle that has it; none if it lies beyond `distance`.
  std::vector<Foot> nearest(const Vector& point, double distance) const;

 private:
  /// Its first child follows it. A leaf has no second.
  struct Node {
    Box box = Box::none();
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    std::uint32_t second_child = 0;
  };
  struct Entry {
    Vector center;
    std::uint32_t triangle;
  };

  void build(std::span<Entry> entries);
  /// Visits the triangles in boxes whose `score` is at most `limit`, the lower first. `visit` may lower it.
  template <class Score, class Visit>
  void walk(const Score& score, const double& limit, const Visit& visit, std::uint32_t node = 0) const;

  const Surface& surface_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> order_;
};

}  // namespace sphagnum::mesh
