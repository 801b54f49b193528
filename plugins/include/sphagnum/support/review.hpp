#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// For a weakly compressible scheme: warns of a sound speed that is too low, of walls thinner than the
/// support, of gaps in them, of a flow that nothing damps, and of fluids too unlike. `where` is the scheme's
/// place.
void review_liquid(Context& context, const Groups& fluids, double sound_speed, double smoothing_length,
                   const Location& where);

/// Sentences on two fluids whose densities differ more than the scheme can bear, if there are such.
std::optional<std::string> density_contrast(const Groups& fluids);

}  // namespace sphagnum
