#pragma once
#include <sphagnum/registry.hpp>

namespace sphagnum {

StageType wave_maker_stage();
StageType absorber_stage();

/// The key `direction`, whose default suits both 2-D and 3-D.
Parameter direction_parameter(const std::string& doc);
/// Its value as a unit vector.
Vector read_direction(const Options& options);

}  // namespace sphagnum
