#pragma once
#include <sphagnum/registry.hpp>

namespace sphagnum {

StageType force_stage();

}  // namespace sphagnum
