#pragma once
// Internal to the library.
#include <sphagnum/stage.hpp>

namespace sphagnum {

/// A second base for a shape that may consist of parts which do not hang together.
class SeparableShape {
 public:
  virtual ~SeparableShape() = default;
  /// They may refer to this shape. There are none if it is one part.
  virtual std::vector<std::unique_ptr<Shape>> parts() const = 0;
};

}  // namespace sphagnum
