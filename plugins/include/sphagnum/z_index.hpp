#pragma once
#include <sphagnum/array.hpp>

namespace sphagnum {

/// Morton's code, as `int64`, of the cell that holds each point. Cells of that size count from the least
/// corner of the points' box. Sorting by the codes puts points that are near each other in space near each
/// other in memory.
Array z_index(const Array& points, double cell);

}  // namespace sphagnum
