#pragma once
#include "geometry.hpp"

namespace sphagnum::mesh {

/// Adds a polygon of n corners, which may be concave, as n - 2 triangles.
void add_polygon(Surface& surface, std::span<const std::uint32_t> corners);

/// What 2-D scenes use of a surface: its outline in the plane at `height`, or its rim if it is flat. Each
/// piece of the outline is an upright strip of two triangles, from z = -`reach` to `reach`.
Surface upright_outline(const Surface& surface, std::optional<double> height, double reach);

}  // namespace sphagnum::mesh
