#pragma once
#include <sphagnum/stage.hpp>

namespace sphagnum {

/// A group's `places`. Each pose takes its shapes to one of them.
std::vector<Pose> read_places(const Context& context, const Options& keys);

/// The shapes of a region, turned and moved. The region must outlive it.
std::unique_ptr<Shape> placed_copy(const World& world, const Region& region, const Box& bounds,
                                   const Pose& place, const Location& where);

/// Around a region's shapes.
Box bounds_of_region(const World& world, const Region& region);

}  // namespace sphagnum
