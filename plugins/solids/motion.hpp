#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// A number that varies in time: its value, and its first and second derivatives.
using Signal = std::function<std::array<double, 3>(double time)>;

/// The motion that a group's key `motion` describes.
Motion read_motion(const Context& context, const Setting& setting);

/// The columns of the motion table that `motion` names, under their plain names, in metres and radians.
std::map<std::string, Signal> read_motion_table(const Context& context, const Options& motion);

}  // namespace sphagnum
