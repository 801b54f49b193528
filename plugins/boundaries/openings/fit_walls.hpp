#pragma once
#include "face.hpp"

namespace sphagnum {

/// Cuts a face through the fixed walls behind it, and continues those around it to its depth. Returns the
/// columns of the face that no wall stands in front of.
std::vector<std::size_t> fit_walls(const Context& context, const Face& face);

}  // namespace sphagnum
