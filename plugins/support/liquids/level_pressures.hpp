#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// A level may not reach the surface, and so cannot tell its own depth. Each of its particles takes the
/// pressure of the nearest on the coarser level, continued hydrostatically, less the background's.
std::map<const Group*, std::vector<double>> pressures_from(const Context& coarser, const Context& level,
                                                           double background_pressure);

}  // namespace sphagnum
