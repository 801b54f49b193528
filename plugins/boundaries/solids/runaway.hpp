#pragma once
#include <map>

#include "solid.hpp"

namespace sphagnum {

/// Ten times the sound speed, at which a fluid counts as blown up; nothing if the scheme has none.
std::optional<double> runaway_speed(const Context& context);

/// Holds bodies to the rule for fluids: one has blown up once it has gained ten sound speeds beyond what
/// falling explains. Its steps would shrink without end, with all values finite.
class RunawayWatch {
 public:
  /// Throws if the body has run away. `speed` bounds that of its particles.
  void look(const Context& context, const Group& body, double speed);
  /// Gains count from the next look on.
  void forget() { firsts_.clear(); }

 private:
  struct Look {
    double time;
    double speed;
  };

  std::map<const Group*, Look> firsts_;
  /// As last read. A host may change the sound speed, so it is read again before a body is blamed.
  double greatest_gain_ = 0;
};

}  // namespace sphagnum
