#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// For a weakly compressible scheme: warns of a sound speed that is too low, of walls thinner than the
/// support, and of gaps in them. `where` is the scheme's place.
void review_liquid(Context& context, const Groups& fluids, double sound_speed, const Location& where);

}  // namespace sphagnum
