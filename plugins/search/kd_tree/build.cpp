#include "build.hpp"

#include <sphagnum/algorithm.hpp>

#include <sphagnum/support/search_inputs.hpp>
#include "embedded/kernels/plugins/search/kd_tree/build.cl.hpp"
#include "embedded/kernels/plugins/search/kd_tree/layout.cl.hpp"
#include "embedded/kernels/plugins/search/kd_tree/split_by_lists.cl.hpp"
#include "embedded/kernels/plugins/search/kd_tree/split_by_selection.cl.hpp"

namespace sphagnum::kd_tree {
namespace {

Kernel build_kernel(const Array& points, const std::string& name) {
  return {
      points.device(),
      {embedded::layout_cl, embedded::build_cl, embedded::split_by_lists_cl, embedded::split_by_selection_cl},
      name,
      point_search::real_types(points.scalar())};
}

void split_by_selection(Array& points, int depth) {
  const Kernel select_medians = build_kernel(points, "select_medians");
  for (int level = 0; level < depth; ++level) {
    select_medians.launch(std::size_t{1} << level, 1,
                          {{"size", points.size()}, {"level", level}, {"points", points}});
  }
}

/// For each axis in turn, the indices of all points in their order along it.
Array sorted_lists(const Array& points, int dimensions) {
  const std::size_t size = points.size();
  Array lists(points.device(), Scalar::uint32, size * static_cast<std::size_t>(dimensions));
  Array keys(points.device(), points.scalar(), size);
  for (int axis = 0; axis < dimensions; ++axis) {
    build_kernel(points, "take_axis")
        .launch(size, {{"size", size}, {"axis", axis}, {"points", points}, {"keys", keys}});
    const Array order = sort_by_key(keys);
    build_kernel(points, "store_list")
        .launch(size, {{"size", size}, {"axis", axis}, {"order", order}, {"lists", lists}});
  }
  return lists;
}

void split_by_lists(Array& points, int dimensions, int depth) {
  const Device& device = points.device();
  const std::size_t size = points.size();
  Array lists = sorted_lists(points, dimensions);
  Array split(device, Scalar::uint32, lists.size());
  Array sides(device, Scalar::uint8, size);
  Array flags(device, Scalar::uint32, lists.size());
  const Kernel choose_sides = build_kernel(points, "choose_sides");
  const Kernel flag_lists = build_kernel(points, "flag_lists");
  const Kernel split_lists = build_kernel(points, "split_lists");
  for (int level = 0; level < depth; ++level) {
    choose_sides.launch(size, {{"size", size},
                               {"dimensions", dimensions},
                               {"level", level},
                               {"points", points},
                               {"lists", lists},
                               {"sides", sides}});
    flag_lists.launch(lists.size(),
                      {{"entries", lists.size()}, {"lists", lists}, {"sides", sides}, {"flags", flags}});
    const Array sums = exclusive_scan(flags);
    split_lists.launch(size, {{"size", size},
                              {"dimensions", dimensions},
                              {"level", level},
                              {"lists", lists},
                              {"flags", flags},
                              {"sums", sums},
                              {"split", split}});
    std::swap(lists, split);
  }
  lists.resize(size);
  points = gather(points, lists);
}

}  // namespace

int depth_for(std::size_t size) {
  // A search keeps a bit for each point of a leaf, so 32 is the limit.
  constexpr std::size_t leaf_size = 16;
  int depth = 0;
  while (size > leaf_size << depth) ++depth;
  return depth;
}

Array arrange(const Array& points, const Array* ids, int depth) {
  const Device& device = points.device();
  const Array no_ids(device, Scalar::int32);
  Array packed(device, points.scalar(), points.size(), 4);
  build_kernel(points, "pack_points")
      .launch(points.size(), {{"size", points.size()},
                              {"dimensions", points.components()},
                              {"coordinates", points},
                              {"has_ids", ids != nullptr},
                              {"ids", ids != nullptr ? *ids : no_ids},
                              {"points", packed}});
  if (device.uses_vectors()) {
    split_by_selection(packed, depth);
  } else {
    split_by_lists(packed, points.components(), depth);
  }
  return packed;
}

void fit_nodes(const Array& points, int depth, Array& boxes, Array& planes) {
  const std::size_t leaves = std::size_t{1} << depth;
  boxes.resize(2 * leaves);
  planes.resize(leaves);
  build_kernel(points, "fit_leaves")
      .launch(leaves, {{"size", points.size()}, {"depth", depth}, {"points", points}, {"boxes", boxes}});
  const Kernel fit_parents = build_kernel(points, "fit_parents");
  for (std::size_t nodes = leaves / 2; nodes > 0; nodes /= 2) {
    fit_parents.launch(nodes, {{"nodes", nodes}, {"boxes", boxes}, {"planes", planes}});
  }
}

}  // namespace sphagnum::kd_tree
