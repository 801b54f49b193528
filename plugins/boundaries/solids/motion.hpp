#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// A number that varies in time: its value, and its first and second derivatives.
using Signal = std::function<std::array<double, 3>(double time)>;

/// The motion that a group's key `motion` describes, and the times of its table's rows, if it has one.
std::pair<Motion, std::vector<double>> read_motion(const Context& context, const Setting& setting);

struct MotionTable {
  /// Under their plain names, in metres and radians.
  std::map<std::string, Signal> columns;
  std::vector<double> times;
};

/// The table that `motion` names.
MotionTable read_motion_table(const Context& context, const Options& motion);

}  // namespace sphagnum
