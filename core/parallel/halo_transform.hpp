#pragma once
#include "compiler/transform.hpp"
#include "partition.hpp"

namespace sphagnum {

/// For a scene on several ranks: each loop goes on through the halo of its source. The partition is made once
/// the scene is loaded.
std::shared_ptr<Transform> halo_transform(Model& model, const std::optional<Partition>& partition);

}  // namespace sphagnum
