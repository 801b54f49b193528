#pragma once
#include <sphagnum/surroundings.hpp>

namespace sphagnum {

/// The points of all ranks among which this rank's queries have their `k` nearest. Collective.
Surroundings candidates_for_nearest(const Context& context, const Array& points, const Array& queries, int k);

}  // namespace sphagnum
