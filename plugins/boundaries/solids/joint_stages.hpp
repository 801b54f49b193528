#pragma once
#include <sphagnum/registry.hpp>

namespace sphagnum {

/// `hinge`, `slider` and `spring`.
void add_joint_stages(Registry& registry);

}  // namespace sphagnum
