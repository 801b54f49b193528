#pragma once
#include <sphagnum/group.hpp>
#include <sphagnum/world.hpp>

namespace sphagnum {

/// Around this rank's particles. It waits.
inline Box box_around(const Group& group) { return box_around(group.position().values()); }

/// With room for the rounding of coordinates of that type.
Box widened(Box box, double margin, Scalar real);

/// Whether two boxes, or their periodic images, have a point in common.
bool overlap(const Box& one, const Box& other, const World& world);

/// A flag for each point that lies in the box, or for each that does not. An axis with a period has
/// images.
Array flag_in_box(const Array& points, const Box& box, const Vector& period, bool is_inside);

/// The rows of those points that lie in the box, or in an image of it. `around` is the box around all.
std::vector<std::uint32_t> rows_in_box(const Array& points, const Box& around, const Box& box,
                                       const World& world);

}  // namespace sphagnum
