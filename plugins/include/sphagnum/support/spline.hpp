#pragma once
#include <array>
#include <vector>

namespace sphagnum {

/// A cubic spline through the rows of a record. It does not overshoot where the record only rises, only falls
/// or stands still, so a gate that waits does not stir.
class Spline {
 public:
  /// There are two times or more, and they rise.
  Spline(std::vector<double> times, std::vector<double> values);

  /// The value, and its first and second derivatives.
  std::array<double, 3> operator()(double time) const;

 private:
  std::vector<double> times_;
  std::vector<double> values_;
  std::vector<double> slopes_;
};

}  // namespace sphagnum
