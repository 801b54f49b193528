#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// A paddle at rest, and the water before it, as the filled groups show them. Its measures are along its own
/// axes from the scene's origin: ahead, to the left, and up.
class PaddleSite {
 public:
  /// `ahead` is a level unit vector.
  PaddleSite(const Context& context, const Group& paddle, const Vector& ahead);

  /// Of the paddle. `max[0]` is its face.
  Box bounds;
  /// Of the water that first meets the face, if any does.
  std::optional<Box> water;

  const std::array<Vector, 3>& axes() const { return axes_; }
  /// In the scene's coordinates.
  Vector point(const Vector& measures) const;
  /// Whether a wall other than the paddle is there.
  bool is_walled(const Vector& measures) const;

 private:
  std::vector<Vector> measures_of(const Group& group) const;
  /// Around the particles' cells.
  Box bounds_of(const std::vector<Vector>& measures, const Ranks& ranks) const;

  const World& world_;
  std::array<Vector, 3> axes_;
  std::vector<Vector> walls_;
};

}  // namespace sphagnum
