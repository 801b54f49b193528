#pragma once
// On a level of a refined scene, a fluid has guards: particles that continue it where another level has the
// fluid. They take part in all terms, but in nothing that counts. Internal to the library.
#include <sphagnum/algorithm.hpp>
#include <sphagnum/elementwise.hpp>
#include <sphagnum/group.hpp>

namespace sphagnum {

/// The integer field that is not zero for a guard.
inline constexpr const char* guard_flag_name = "_guard";
/// The fields with the share of a particle's push on a solid that the coarser level counts, and the finer
/// one.
inline constexpr std::array ceded_push_names{"_push ceded outwards", "_push ceded inwards"};

/// The rows of the particles that count, in a group that has that field. It waits.
inline Array rows_without_guards(const Group& group) {
  if (group.size() == 0) return sequence(group.device(), 0);
  return compact(elementwise("guard == 0", {{"guard", group.field(guard_flag_name).values()}}));
}

}  // namespace sphagnum
