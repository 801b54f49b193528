#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// Warns, once for each fluid, of a particle that has left the walls far behind in a scene with no `domain`.
class Escapes {
 public:
  /// It reads all positions, so it is for now and then.
  void look(const Context& context);

 private:
  std::set<const Group*> reported_;
};

}  // namespace sphagnum
