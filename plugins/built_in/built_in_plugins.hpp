#pragma once
// Each folder of plugins/ adds itself through one function, as an outside plugin does.
#include <sphagnum/registry.hpp>

namespace sphagnum {

void add_average(Registry& registry);
void add_checkpoint(Registry& registry);
void add_flood(Registry& registry);
void add_flow(Registry& registry);
void add_gas(Registry& registry);
void add_gauge(Registry& registry);
void add_gradient(Registry& registry);
void add_integrate(Registry& registry);
void add_isph(Registry& registry);
void add_materials(Registry& registry);
void add_mooring(Registry& registry);
void add_nearest(Registry& registry);
void add_neighbors(Registry& registry);
void add_openings(Registry& registry);
void add_points(Registry& registry);
void add_polygon(Registry& registry);
void add_poses(Registry& registry);
void add_power(Registry& registry);
void add_probe(Registry& registry);
void add_runup(Registry& registry);
void add_section(Registry& registry);
void add_series(Registry& registry);
void add_shapes(Registry& registry);
void add_solids(Registry& registry);
void add_surface_tension(Registry& registry);
void add_terms(Registry& registry);
void add_terrain(Registry& registry);
void add_totals(Registry& registry);
void add_waves(Registry& registry);
void add_wcsph(Registry& registry);
void add_z_index(Registry& registry);

}  // namespace sphagnum
