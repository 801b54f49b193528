#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/error.hpp>
#include <sphagnum/kd_tree.hpp>

#include <sphagnum/support/search_inputs.hpp>
#include "build.hpp"

namespace sphagnum {
namespace {

void expect_tree_inputs(const Array& points, const KdTreeOptions& options) {
  if (points.components() != 2 && points.components() != 3) {
    throw Error(fmt::format("a KD-tree takes points of 2 or 3 components, not {}: use brute_force_nearest",
                            points.components()));
  }
  point_search::expect_points(points);
  point_search::expect_period(options.period, points);
  if (options.ids != nullptr) {
    point_search::expect_column(*options.ids, "id", Scalar::int32, points.size());
    point_search::expect_between(*options.ids, "the id of point", 0, std::numeric_limits<int>::max());
  }
}

}  // namespace

KdTree::KdTree(const Array& points, const KdTreeOptions& options)
    : dimensions_(points.components()),
      period_(options.period),
      depth_(kd_tree::depth_for(points.size())),
      points_(points.device(), points.scalar()),
      boxes_(points.device(), points.scalar(), 0, 8),
      planes_(points.device(), points.scalar(), 0, 2) {
  expect_tree_inputs(points, options);
  points_ = kd_tree::arrange(points, options.ids, depth_);
  kd_tree::fit_nodes(points_, depth_, boxes_, planes_);
}

double directed_hausdorff_distance(const Array& from, const KdTree& to) {
  return std::max(0.0, reduce(to.nearest(from).distances, Reduction::max).read_converted()[0]);
}

double hausdorff_distance(const Array& first, const Array& second, const Period& period) {
  const double forward = directed_hausdorff_distance(first, KdTree(second, {.period = period}));
  return std::max(forward, directed_hausdorff_distance(second, KdTree(first, {.period = period})));
}

}  // namespace sphagnum
