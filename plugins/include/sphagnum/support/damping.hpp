#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// Warns of a fluid whose sound waves nothing damps. `is_stirred` says whether its weight or a speed will set
/// any off; forces and openings are found here.
void review_damping(const Context& context, const Groups& fluids, bool is_stirred, double sound_speed,
                    double smoothing_length, const Location& where);

/// The damping stages that the scene does not have, joined by "and".
std::string missing_damping(const Context& context);

}  // namespace sphagnum
