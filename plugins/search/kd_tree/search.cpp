#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/error.hpp>
#include <sphagnum/kd_tree.hpp>

#include <sphagnum/support/list_offsets.hpp>
#include <sphagnum/support/search_inputs.hpp>
#include "embedded/kernels/plugins/search/kd_tree/distance.cl.hpp"
#include "embedded/kernels/plugins/search/kd_tree/layout.cl.hpp"
#include "embedded/kernels/plugins/search/kd_tree/locate.cl.hpp"
#include "embedded/kernels/plugins/search/kd_tree/nearest.cl.hpp"
#include "embedded/kernels/plugins/search/kd_tree/walk.cl.hpp"
#include "embedded/kernels/plugins/search/kd_tree/within.cl.hpp"
#include "embedded/kernels/plugins/support/best.cl.hpp"

namespace sphagnum {

/// One set of queries against one tree.
class KdTree::Search {
 public:
  Search(const KdTree& tree, const Array& queries)
      : tree_(tree), queries_(queries), device_(tree.points_.device()), real_(tree.points_.scalar()) {
    point_search::expect_queries(queries, real_, tree.dimensions_);
  }

  Nearest nearest(int k, const Array* own_ids) const {
    point_search::expect_neighbor_count(k);
    Nearest result{.ids = Array(device_, Scalar::int32, queries_.size(), k),
                   .distances = Array(device_, real_, queries_.size(), k)};
    // A heap in memory catches up with sorted registers sooner on a CPU.
    const unsigned registers =
        k <= (device_.uses_vectors() ? 16 : 64) ? std::bit_ceil(static_cast<unsigned>(k)) : 0;
    const Kernel find_nearest = walk_kernel(embedded::nearest_cl, "find_nearest", "int", registers);
    const Array no_ids(device_, Scalar::int32);
    for (const Batch& batch : batches()) {
      launch(find_nearest, batch,
             {{"k", k},
              {"has_own_ids", own_ids != nullptr},
              {"own_ids", own_ids != nullptr ? *own_ids : no_ids},
              {"ids", result.ids},
              {"distances", result.distances}});
    }
    return result;
  }

  NeighborLists within(double radius) const {
    const double squared_radius = checked_square(radius);
    NeighborLists lists{.offsets = offsets_within(squared_radius), .indices = Array(device_, Scalar::uint32)};
    const auto offset = [&](std::size_t query) { return lists.offsets.read<std::uint32_t>(query, 1)[0]; };
    lists.indices.resize(offset(queries_.size()));
    for (const Batch& batch : batches()) {
      const std::uint32_t first_offset = offset(batch.first);
      const Array distances(device_, real_, offset(batch.first + batch.count) - first_offset);
      launch(within_kernel("list_within"), batch,
             {{"squared_radius", squared_radius},
              {"offsets", lists.offsets},
              {"first_offset", first_offset},
              {"ids", lists.indices},
              {"distances", distances}});
    }
    return lists;
  }

 private:
  struct Batch {
    std::size_t first;
    std::size_t count;
  };

  /// A batch should cover the tree densely, for its queries to share leaves. Sorting it takes some 50 bytes a
  /// query, which this keeps to a twentieth of the memory.
  std::vector<Batch> batches() const {
    const std::size_t most =
        std::min(std::max(std::size_t{1} << 22U, tree_.size()), device_.info().memory_bytes / 1024);
    std::vector<Batch> result;
    for (std::size_t first = 0; first < queries_.size(); first += most) {
      result.push_back({first, std::min(most, queries_.size() - first)});
    }
    return result;
  }

  Kernel walk_kernel(const Source& source, const std::string& name, const std::string& identifier,
                     unsigned registers) const {
    Defines defines = point_search::real_types(real_);
    defines.insert(defines.end(), {{"identifier", identifier},
                                   {"NEGATIVE_DISTANCES", "0"},
                                   {"REGISTERS", std::to_string(registers)},
                                   {"PERIODIC", tree_.period_ == Period{} ? "0" : "1"}});
    return {device_,
            {embedded::layout_cl, embedded::best_cl, embedded::distance_cl, embedded::walk_cl, source},
            name,
            defines};
  }

  Kernel within_kernel(const std::string& name) const {
    return walk_kernel(embedded::within_cl, name, "uint", 0);
  }

  /// Runs the queries in the order of the leaves that they lie in. Neighbouring work-items then take the same
  /// branches and read the same memory, which repays the sort several times.
  void launch(const Kernel& kernel, const Batch& batch, std::vector<Argument> arguments) const {
    Array homes(device_, Scalar::uint32, batch.count);
    const Array packed(device_, real_, batch.count, 4);
    const std::size_t bundle = device_.uses_vectors() ? Array::spare_rows : 1;
    Defines defines = point_search::real_types(real_);
    defines.emplace_back("BUNDLE", std::to_string(bundle));
    Kernel(device_, {embedded::layout_cl, embedded::locate_cl}, "locate", defines)
        .launch((batch.count + bundle - 1) / bundle, {{"first", batch.first},
                                                      {"count", batch.count},
                                                      {"queries", queries_},
                                                      {"dimensions", tree_.dimensions_},
                                                      {"depth", tree_.depth_},
                                                      {"planes", tree_.planes_},
                                                      {"homes", homes},
                                                      {"packed", packed}});
    const Array sorted = gather(packed, sort_by_key(homes, std::max(tree_.depth_, 1)));
    arguments.insert(arguments.end(), {{"count", batch.count},
                                       {"queries", sorted},
                                       {"homes", homes},
                                       {"size", tree_.size()},
                                       {"depth", tree_.depth_},
                                       {"points", tree_.points_},
                                       {"boxes", tree_.boxes_},
                                       {"period", std::vector(tree_.period_.begin(), tree_.period_.end())}});
    kernel.launch(batch.count, kernel.group_size_up_to(64), arguments);
  }

  double checked_square(double radius) const {
    if (!(radius >= 0)) throw Error(fmt::format("the radius must be 0 or more, not {}", radius));
    for (const double length : tree_.period_) {
      if (length == 0 || radius <= length / 2) continue;
      throw Error(fmt::format(
          "the radius {} is more than half the period {}, so it could reach a point twice", radius, length));
    }
    // The square must not underflow: however small a radius is, coincident points lie within it.
    const double greatest = point_search::greatest(real_);
    return radius == 0 ? 0 : std::clamp(radius * radius, 4 / greatest, greatest);
  }

  Array offsets_within(double squared_radius) const {
    Array counts(device_, Scalar::uint32, queries_.size() + 1);
    counts.zero(queries_.size());
    for (const Batch& batch : batches()) {
      launch(within_kernel("count_within"), batch, {{"squared_radius", squared_radius}, {"counts", counts}});
    }
    return point_search::list_offsets(counts);
  }

  const KdTree& tree_;
  const Array& queries_;
  const Device& device_;
  Scalar real_;
};

KdTree::Nearest KdTree::nearest(const Array& queries, int k) const {
  return Search(*this, queries).nearest(k, nullptr);
}

KdTree::Nearest KdTree::nearest_others(const Array& queries, const Array& own_ids, int k) const {
  point_search::expect_column(own_ids, "own id", Scalar::int32, queries.size());
  return Search(*this, queries).nearest(k, &own_ids);
}

NeighborLists KdTree::within(const Array& queries, double radius) const {
  return Search(*this, queries).within(radius);
}

}  // namespace sphagnum
