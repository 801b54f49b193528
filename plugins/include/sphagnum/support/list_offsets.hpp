#pragma once
#include <sphagnum/array.hpp>

namespace sphagnum::point_search {

/// The offsets of NeighborLists, from the length of each list and a last zero. Waits, and throws if they
/// overflow.
Array list_offsets(const Array& counts);

}  // namespace sphagnum::point_search
