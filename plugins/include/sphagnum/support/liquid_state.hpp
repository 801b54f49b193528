#pragma once
// For a weakly compressible scheme, whose fluids have the functions `pressure_of` and `density_of`.
#include <sphagnum/context.hpp>

namespace sphagnum {

/// Gives the fluids a density and a pressure that agree: from `initial`, or else hydrostatic. So too a solid
/// whose density is integrated, if `initial` gives it a pressure. `where` is the scheme's place.
void start_liquids(const Context& context, const Groups& fluids, double background_pressure,
                   const Location& where);

/// Warns of a fluid whose `density_of` is not the inverse of its `pressure_of`.
void review_equation_of_state(const Context& context, const Groups& fluids, const Location& where);

}  // namespace sphagnum
