#pragma once
#include <sphagnum/array.hpp>

namespace sphagnum {

/// Optional numbers that are added to squared distances, in the type of the points. They may be negative.
struct DistanceOffsets {
  /// One for each point.
  const Array* points = nullptr;
  /// One for each query.
  const Array* queries = nullptr;
};

/// A row of k values for each query, least first, and at equal values by rising index. Where points run out,
/// the `int32` index is -1 and the value is infinity.
struct BruteForceNearest {
  Array indices;
  /// With the offsets added.
  Array squared_distances;
};

/// The `k` points nearest to each query, exactly, in any dimension. Points and queries are rows of `float32`
/// or `float64`, alike in type and components; one that is not finite is an error. The memory used does not
/// grow with points times queries. In two or three dimensions a KdTree is far faster.
BruteForceNearest brute_force_nearest(const Array& points, const Array& queries, int k = 1,
                                      const DistanceOffsets& offsets = {});

}  // namespace sphagnum
