#pragma once
// What a scene with `refine` cannot have.
#include "scene/scene.hpp"
#include "zones.hpp"

namespace sphagnum {

/// Once the groups are made.
void refuse_unrefinable_groups(const Context& context, const Scene& scene);
/// Once they are filled.
void refuse_unrefinable_stages(const Context& context, const Scene& scene);
/// Refuses levels that the device has no room for, and warns of a box that holds nothing.
void review_zones(const Context& context, const Zones& zones);

}  // namespace sphagnum
