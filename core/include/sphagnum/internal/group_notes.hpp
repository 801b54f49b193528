#pragma once
// What stages tell `run.json` about a group. Internal to the library.
#include <sphagnum/context.hpp>

namespace sphagnum {

struct GroupNotes {
  /// The file of a `totals` that sums the whole group, or empty.
  std::string totals;
  /// The greatest of any particle in any step, as a share of the rest density. Zero while it is under 5 %.
  double density_error = 0;
};

GroupNotes& notes_on(const Context& context, const Group& group);

}  // namespace sphagnum
