#pragma once
#include <sphagnum/internal/levels.hpp>

namespace sphagnum {

/// What the contexts of a refined scene share.
class Nesting {
 public:
  explicit Nesting(Context& of_scene) : scene(of_scene) {}
  virtual ~Nesting() = default;

  virtual std::size_t level_at(const Vector& place) const = 0;
  virtual std::vector<Stage*> repeats_of(const Stage& stage) const = 0;
  virtual void gather(const Group& group) = 0;
  /// Whether a level has the stage of that key.
  virtual bool repeats(std::size_t level, const std::string& key, Phase phase) const = 0;

  Context& scene;
  std::vector<Context*> contexts;
  std::vector<JumpListener> jump_listeners;
};

/// The part of space in which a level needs particles.
struct FilledPart {
  Box bounds;
  std::function<bool(const Vector&)> contains;
  /// If it moves, the walls are needed everywhere.
  bool moves = false;
};

}  // namespace sphagnum
