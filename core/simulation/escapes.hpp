#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// Finds the fluid that has left the walls: through them, or over them.
class Escapes {
 public:
  /// Once the groups are filled. Where fluid starts, it has not escaped, however small the walls are.
  void note_start(const Context& context);
  /// Warns, once for each fluid, of a particle that has left the walls far behind in a scene with no
  /// `domain`. It reads all positions, so it is for now and then.
  void look(const Context& context);
  /// At the end of a run. Warns of how many particles of each fluid have escaped, however near they still
  /// are.
  void count(const Context& context);

 private:
  using Test = std::function<bool(const Vector&)>;

  Test far_from_walls(const Context& context) const;
  Test outside_walls(const Context& context) const;

  bool has_walls_ = false;
  Box fluids_at_start_ = Box::none();
  /// The share of the fluid that started with a wall beneath it.
  double held_share_ = 0;
  /// If the walls have a lid: how far the fluid started above their lowest point.
  std::optional<double> closed_above_;
  std::set<const Group*> reported_;
};

}  // namespace sphagnum
