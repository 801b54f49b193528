#pragma once
#include <sphagnum/group.hpp>
#include <sphagnum/world.hpp>

namespace sphagnum {

/// Around this rank's particles. It waits.
Box box_around(const Group& group);

/// With room for the rounding of coordinates of that type.
Box widened(Box box, double margin, Scalar real);

/// Whether two boxes, or their periodic images, have a point in common.
bool overlap(const Box& one, const Box& other, const World& world);

/// A flag for each particle that lies in the box, or for each that does not. An axis with a period has images.
Array flag_in_box(const Group& group, const Box& box, const Vector& period, bool is_inside);

}  // namespace sphagnum
