#pragma once
// Internal to the library.

namespace sphagnum {

/// A second base for a shape that has a top but no bottom, and spares the particles that no fluid would feel.
class CrustShape {
 public:
  virtual ~CrustShape() = default;
  /// A solid that deforms needs all particles, down to this height.
  virtual void fill_down_to(double bottom) = 0;
};

}  // namespace sphagnum
