#pragma once
// Brings the particles near an edge to the host, and carries out what has been planned for them.
#include <sphagnum/context.hpp>

#include "families.hpp"

namespace sphagnum {

/// What a guard's flag says of it.
enum class GuardRole { child = 1, parent = 2 };

/// One level's part in the families at an edge.
struct Side {
  const Context& context;
  Group& fluid;
  /// That of its particles, and the name of the field with their slots.
  GuardRole role;
  std::string slot;
};

/// The names of the fields that hold a particle's slot as a parent, and as a child.
std::string parent_slot_name(const Group& fluid);
std::string child_slot_name(const Group& fluid);

/// The particles of all ranks that have a slot, or whose depth in that level's zone lies between the bounds.
std::vector<Relative> read_relatives(const Side& side, const Zones& zones, std::size_t level,
                                     double least_depth, double greatest_depth);

void apply_changes(const Side& side, const Changes& changes);

}  // namespace sphagnum
