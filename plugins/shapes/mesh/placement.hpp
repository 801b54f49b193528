#pragma once
#include <sphagnum/context.hpp>

#include "geometry.hpp"

namespace sphagnum::mesh {

/// Applies a mesh's `scale`, `rotate` and `translate`, in that order.
void place(Surface& surface, const Options& options, const Context& context);

}  // namespace sphagnum::mesh
