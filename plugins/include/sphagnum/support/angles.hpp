#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// Warns of a fixed angle that was probably meant in degrees: a whole number from 4 on, or more than a full
/// turn. One that makes whole degrees as it stands, such as `4 * pi`, is taken to be meant.
void warn_if_degrees(const Context& context, double angle, const Location& where);

}  // namespace sphagnum
