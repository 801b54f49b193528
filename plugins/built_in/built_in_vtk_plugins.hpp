#pragma once
// The other parts of add_vtk_plugins().
#include <sphagnum/support/point_file.hpp>

namespace sphagnum {

void add_grid(Registry& registry);
void add_mesh(Registry& registry);
void add_surface(Registry& registry);

/// The points of a .vtk, .vtp or .vtu file with their arrays.
PointFile read_vtk_points(const std::filesystem::path& path, const Location& named_at);

}  // namespace sphagnum
