#pragma once
#include <sphagnum/neighbor_lists.hpp>

namespace sphagnum {

struct KdTreeOptions {
  /// The `int32` by which results name each point; none may be negative. By default, the point's index.
  const Array* ids = nullptr;
  /// Distances are to a point's nearest image. The periodic box may lie anywhere.
  Period period{};
};

/// A balanced tree for exact searches among points in two or three dimensions, built and queried on their
/// device. Points and queries are rows of `float32` or `float64`, alike in type and components; one that is
/// not finite is an error. Results list points nearest first, and at equal distances by rising id.
class KdTree {
 public:
  /// A row of k values for each query. Where points run out, the id is -1 and the distance is infinity.
  struct Nearest {
    Array ids;
    Array distances;
  };

  /// Keeps its own copy of the points and ids.
  explicit KdTree(const Array& points, const KdTreeOptions& options = {});

  std::size_t size() const { return points_.size(); }
  int dimensions() const { return dimensions_; }

  /// The `k` points nearest to each query.
  Nearest nearest(const Array& queries, int k = 1) const;
  /// The same, but each query passes over the point with its own `int32` id: for a set against itself.
  Nearest nearest_others(const Array& queries, const Array& own_ids, int k = 1) const;
  /// The ids of all points strictly nearer to each query than `radius`, which may be up to half a period.
  NeighborLists within(const Array& queries, double radius) const;

 private:
  class Search;

  int dimensions_;
  Period period_;
  int depth_;
  Array points_;
  Array boxes_;
  Array planes_;
};

/// The greatest distance from a point of `from` to its nearest in `to`. It is 0 if `from` is empty, and
/// otherwise infinity if `to` is.
double directed_hausdorff_distance(const Array& from, const KdTree& to);

/// The greater of the two directed distances.
double hausdorff_distance(const Array& first, const Array& second, const Period& period = {});

}  // namespace sphagnum
