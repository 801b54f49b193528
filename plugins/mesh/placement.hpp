#pragma once
#include "geometry.hpp"

namespace sphagnum::mesh {

/// Applies a mesh's `scale`, `rotate` and `translate`, in that order.
void place(Surface& surface, const Options& options, const Constants& constants);

}  // namespace sphagnum::mesh
