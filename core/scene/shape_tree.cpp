#include "shape_tree.hpp"

#include <algorithm>
#include <sphagnum/bounded_shape.hpp>
#include <sphagnum/internal/concurrent_shape.hpp>

#include "parallel/boxes.hpp"

namespace sphagnum {

ShapeTree::ShapeTree(const World& world, std::span<const std::unique_ptr<Shape>> shapes)
    : axes_(world.axes()), shapes_(shapes) {
  std::vector<Node> leaves;
  for (std::size_t k = 0; k < shapes.size(); ++k) {
    if (dynamic_cast<const ConcurrentShape*>(shapes[k].get()) == nullptr) allows_threads_ = false;
    const auto* bounded = dynamic_cast<const BoundedShape*>(shapes[k].get());
    if (bounded == nullptr || !world.spacing) {
      // A leaf beside the tree, whose box holds every point.
      nodes_.push_back({{Box::none().max, Box::none().min}, k, nodes_.size() + 1});
    } else if (const Box box = bounded->bounds(); !box.is_empty()) {
      leaves.push_back({widened(box, *world.spacing / 2, Scalar::float64), k});
    }
  }
  if (!leaves.empty()) add_subtree(leaves);
}

void ShapeTree::add_subtree(std::span<Node> leaves) {
  Node node{Box::none(), shapes_.size()};
  Box corners = Box::none();
  for (const Node& leaf : leaves) {
    node.box.take_in(leaf.box);
    node.shape = std::min(node.shape, leaf.shape);
    corners.take_in({leaf.box.min, leaf.box.min});
  }
  const std::size_t index = nodes_.size();
  nodes_.push_back(node);
  if (leaves.size() > 1) {
    // Halve them along the axis on which they are spread most.
    const auto spread = [&](std::size_t axis) { return corners.max.at(axis) - corners.min.at(axis); };
    std::size_t widest = 0;
    for (std::size_t axis = 1; axis < axes_; ++axis) widest = spread(axis) > spread(widest) ? axis : widest;
    std::ranges::nth_element(leaves, leaves.begin() + std::ssize(leaves) / 2, {},
                             [&](const Node& leaf) { return leaf.box.min.at(widest); });
    add_subtree(leaves.first(leaves.size() / 2));
    add_subtree(leaves.subspan(leaves.size() / 2));
  }
  nodes_[index].end = nodes_.size();
}

bool ShapeTree::any_of_first_contains(std::size_t count, const Vector& point) const {
  for (std::size_t index = 0; index < nodes_.size();) {
    const Node& node = nodes_[index];
    bool may_contain = node.shape < count;
    for (std::size_t axis = 0; axis < axes_; ++axis)
      may_contain = may_contain && point[axis] >= node.box.min[axis] && point[axis] <= node.box.max[axis];
    const bool is_leaf = node.end == index + 1;
    if (may_contain && is_leaf && shapes_[node.shape]->contains(point)) return true;
    index = may_contain ? index + 1 : node.end;
  }
  return false;
}

}  // namespace sphagnum
