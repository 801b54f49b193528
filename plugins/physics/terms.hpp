#pragma once
#include <sphagnum/registry.hpp>

namespace sphagnum {

void add_flow_fields(Registry& registry);
void add_shifting(Registry& registry);
void add_viscosity(Registry& registry);

}  // namespace sphagnum
