#pragma once
#include <optional>
#include <sphagnum/kernel.hpp>

namespace sphagnum {

struct ElementwiseOptions {
  /// The result's type. A real is cut towards zero and clamped to fit a whole type; a whole number wraps
  /// around. By default a real is computed and stored in the widest real type among the arrays (with none,
  /// `float64` if the device has it), a whole number has their widest whole type, and a condition is `uint8`.
  std::optional<Scalar> scalar;
  /// Of vectors and matrices, where no array tells.
  int dimensions = 3;
};

/// Evaluates a formula for each row, as in `elementwise("a * x + y", {{"a", 2}, {"x", x}, {"y", y}})`.
///
/// A row of an array is a number, a vector of 2 or 3 components, or a matrix of 4 or 9. An array of one row
/// stands for all rows, as a plain number does. `index` is the row's number. Whole numbers are computed in 64
/// bits, unsigned if an array is `uint64` and none is signed. It only queues work, and other numbers or sizes
/// need no new kernel.
Array elementwise(std::string_view formula, const std::vector<Argument>& arguments,
                  const ElementwiseOptions& options = {});

}  // namespace sphagnum
