#include <sphagnum/support/candidates.hpp>

#include <algorithm>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/elementwise.hpp>
#include <sphagnum/kd_tree.hpp>

namespace sphagnum {

Surroundings candidates_for_nearest(const Context& context, const Array& points, const Array& queries,
                                    int k) {
  if (!context.ranks.is_split()) return {context, points, Box::none(), 0};
  // The k nearest of all points are no farther than the k nearest of a sample from each rank.
  const std::size_t stride = std::max<std::size_t>(points.size() / (1000 + static_cast<std::size_t>(k)), 1);
  const Array picks = elementwise(
      "k * stride", {{"k", sequence(context.device, points.size() / stride)}, {"stride", stride}});
  const std::vector<double> places = context.ranks.join(gather(points, picks).read_converted());
  Array sample(context.device, points.scalar(), places.size() / context.world.axes(), points.components());
  sample.write_converted(places);
  const Array distances = KdTree(sample, {.period = context.world.periods()}).nearest(queries, k).distances;
  return {context, points, box_around(queries),
          queries.empty() ? 0 : reduce(distances, Reduction::max).read_converted().back()};
}

}  // namespace sphagnum
