#pragma once
#include "joints.hpp"

namespace sphagnum {

/// The shapes with which solids touch, as contacts.cl reads them. Solids are rigid, so each form's cubes are
/// hashed once, along its own axes, and contacts need no neighbour lists.
struct ContactShapes {
  ContactShapes(const Context& context, std::span<const Member> bodies, std::span<const Solid* const> walls,
                const Joints& joints);

  /// A body's rows of `balls`. Those from `end_for_walls` on are so near a hinge that they pass through
  /// walls.
  struct Range {
    std::size_t first;
    std::size_t end_for_walls;
    std::size_t end;
  };
  std::vector<Range> ranges;
  Array balls;
  /// For each frame: where its buckets begin in `starts`, how many they are, and its box's row in `cubes`.
  Array tables;
  Array starts;
  Array cubes;
};

}  // namespace sphagnum
