#pragma once
// Internal to the library.

namespace sphagnum {

/// A second base for a shape that spares the particles deep inside it, which no fluid would feel.
class CrustShape {
 public:
  /// For a solid that deforms, since that needs them all.
  void fill_whole() { is_whole_ = true; }

 protected:
  bool is_whole_ = false;
};

}  // namespace sphagnum
