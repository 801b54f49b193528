#pragma once
#include <sphagnum/array.hpp>

namespace sphagnum {

/// A list for each query, as compressed sparse rows: the neighbours of query `q` are the `indices` from
/// `offsets[q]` to before `offsets[q + 1]`. Both are `uint32`, and there is one more offset than queries.
struct NeighborLists {
  Array offsets;
  Array indices;
};

}  // namespace sphagnum
