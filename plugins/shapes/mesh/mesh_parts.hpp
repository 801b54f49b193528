#pragma once
#include "interior.hpp"

namespace sphagnum::mesh {

/// A shape for each separate solid of a closed surface, with its cavities. A point is judged `nudge` from its
/// place. In 2-D, `surface` is an outline.
std::vector<std::unique_ptr<Shape>> separate_parts(const World& world, const Surface& surface,
                                                   const Interior& interior, const Vector& nudge,
                                                   const Location& where);

}  // namespace sphagnum::mesh
