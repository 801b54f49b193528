#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// Warns, once for each fluid, of a particle that has left the walls far behind in a scene with no `domain`.
class Escapes {
 public:
  /// Once the groups are filled. Where fluid starts, it has not escaped, however small the walls are.
  void note_start(const Context& context);
  /// It reads all positions, so it is for now and then.
  void look(const Context& context);

 private:
  bool is_watching_ = false;
  Box fluids_at_start_ = Box::none();
  std::set<const Group*> reported_;
};

}  // namespace sphagnum
