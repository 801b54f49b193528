#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// A formula for the depth below a level.
Text depth_below(const World& world, Text level);

/// The fluids that stand beyond an opening, by its keys `group`, `level` and `layers`.
class Layers {
 public:
  struct Layer {
    Group* fluid;
    /// A formula for the height of its top.
    Text level;
  };

  /// `stage` is "inlet" or "outlet".
  Layers(const Context& context, const Options& options, const std::string& stage);

  /// All of the scene's, with the one that comes in first.
  Groups fluids() const;
  /// From the bottom up. There are none without a level.
  std::span<const Layer> stack() const { return stack_; }
  /// The key that gives them.
  const char* key() const { return key_; }
  /// Whether the opening decides which fluid comes in. If not, each row of particles goes on as it is.
  bool is_decided() const { return is_decided_; }
  /// A formula for the mass over each unit of area, of the layers above a place.
  Text load() const;

 private:
  void read_stack(const Setting& layers);

  const Context& context_;
  Group* supplied_ = nullptr;
  std::vector<Layer> stack_;
  const char* key_;
  bool is_decided_ = false;
};

}  // namespace sphagnum
