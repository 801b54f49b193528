#pragma once
#include "particles/resize.hpp"
#include "scene.hpp"

namespace sphagnum {

/// Makes the scene's groups, empty, with the fields of their materials.
void create_groups(Context& context, const Scene& scene);

/// A group's particles on the host, in the scene's coordinates and in the order of their ids.
struct Filling : Shape::Particles {
  /// If the group is split, of this rank's part.
  std::vector<std::int32_t> ids;
};
using Population = std::vector<Filling>;

/// Fills and cuts the shapes, and leaves out fluid that a solid displaces.
Population fill_shapes(Context& context, const Scene& scene);

/// Declares the fields that `initial` or a shape brings and no stage has, and checks the formulas. Returns
/// where each of those new fields was named.
std::map<const Field*, Location> declare_initial_fields(Context& context, const Scene& scene,
                                                        const Population& population);

/// Chooses the origin, and gives the groups their particles and initial values.
void populate(Context& context, const Scene& scene, Population population);

}  // namespace sphagnum
