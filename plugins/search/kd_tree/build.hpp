#pragma once
#include <sphagnum/kernel.hpp>

/// The steps that make a tree. layout.cl describes what they make.
namespace sphagnum::kd_tree {

/// How many times `size` points are halved to fill the leaves.
int depth_for(std::size_t size);

/// Rows of x, y, z and id, ordered so that each node's points are a run.
Array arrange(const Array& points, const Array* ids, int depth);

/// Fills in the box and the plane of every node from the arranged points.
void fit_nodes(const Array& points, int depth, Array& boxes, Array& planes);

}  // namespace sphagnum::kd_tree
