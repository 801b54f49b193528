#pragma once
#include <array>
#include <sphagnum/array.hpp>

namespace sphagnum {

/// The length after which space repeats along each axis, or 0 where it does not.
using Period = std::array<double, 3>;

/// A list for each query, as compressed sparse rows: the neighbours of query `q` are the `indices` from
/// `offsets[q]` to before `offsets[q + 1]`. Both are `uint32`, and there is one more offset than queries.
struct NeighborLists {
  Array offsets;
  Array indices;
};

/// For each point, the indices of the other points that are strictly nearer than `radius`, which must be less
/// than half a period. Points are finite rows of 2 or 3 reals. A list is not sorted, but its order is the
/// same in every run. Waits.
NeighborLists neighbor_lists(const Array& points, double radius, const Period& period = {});

/// The same for each of `queries`, which are alike in type and components. No point is left out.
NeighborLists neighbor_lists(const Array& points, const Array& queries, double radius,
                             const Period& period = {});

}  // namespace sphagnum
