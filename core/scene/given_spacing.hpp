#pragma once
#include "scene.hpp"

namespace sphagnum {

/// Particles from a file get the volume of the scene's spacing, wherever they lie. This warns if those of a
/// fluid, a wall or a body lie at another spacing.
void warn_of_other_spacing(const Context& context, const GroupDescription& group,
                           const Shape::Particles& particles, const Location& where);

}  // namespace sphagnum
