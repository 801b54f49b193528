#pragma once
#include <sphagnum/registry.hpp>

namespace sphagnum {

/// Gives a group that has its rest density the fields of all matter.
void declare_matter(const Context& context, Group& group);

void add_deformable_materials(Registry& registry);

}  // namespace sphagnum
