#pragma once
#include <sphagnum/stage.hpp>

namespace sphagnum {

/// A shape that tells where it ends. Filling then asks it only about the points near it, which matters in a
/// group of thousands of shapes.
class BoundedShape : public Shape {
 public:
  /// `contains` must be false for every point that lies outside this box by more than half a spacing.
  virtual Box bounds() const = 0;
};

}  // namespace sphagnum
