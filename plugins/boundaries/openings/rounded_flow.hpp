#pragma once
#include "condition.hpp"
#include "face.hpp"

namespace sphagnum {

/// Warns if the open `columns` of a face with a given `velocity` pass another flow than the scene orders.
void review_flow(const Context& context, const Options& options, const Face& face,
                 const std::vector<std::size_t>& columns, const Condition& condition, const Group& fluid);

}  // namespace sphagnum
