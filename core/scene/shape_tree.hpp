#pragma once
#include <sphagnum/stage.hpp>

namespace sphagnum {

/// Tells whether any of a list of shapes contains a point. A hierarchy of bounding boxes picks the few shapes
/// that have to be asked.
class ShapeTree {
 public:
  ShapeTree(const World& world, std::span<const std::unique_ptr<Shape>> shapes);

  bool contains(const Vector& point) const { return any_of_first_contains(shapes_.size(), point); }
  /// The same for the first `count` shapes of the list.
  bool any_of_first_contains(std::size_t count, const Vector& point) const;
  /// Whether several threads may ask it at once.
  bool allows_threads() const { return allows_threads_; }

 private:
  /// Its children, if it has any, follow it in `nodes_`.
  struct Node {
    Box box;
    /// The earliest of the shapes below it. A leaf has just this one.
    std::size_t shape;
    /// The index of the next node that is not below it.
    std::size_t end;
  };

  void add_subtree(std::span<Node> leaves);

  std::size_t axes_;
  std::span<const std::unique_ptr<Shape>> shapes_;
  std::vector<Node> nodes_;
  bool allows_threads_ = true;
};

/// Region::contains, for many points.
struct RegionTree {
  RegionTree(const World& world, const Region& region) : fill(world, region.fill), cut(world, region.cut) {}
  bool contains(const Vector& point) const { return fill.contains(point) && !cut.contains(point); }
  bool allows_threads() const { return fill.allows_threads() && cut.allows_threads(); }

  ShapeTree fill;
  ShapeTree cut;
};

}  // namespace sphagnum
