#include <sphagnum/built_in.hpp>

#include "built_in_plugins.hpp"

namespace sphagnum {

Registry built_in_plugins() {
  Registry registry;
  add_average(registry);
  add_checkpoint(registry);
  add_flood(registry);
  add_flow(registry);
  add_gauge(registry);
  add_gradient(registry);
  add_integrate(registry);
  add_materials(registry);
  add_mooring(registry);
  add_nearest(registry);
  add_neighbors(registry);
  add_openings(registry);
  add_points(registry);
  add_polygon(registry);
  add_poses(registry);
  add_probe(registry);
  add_runup(registry);
  add_section(registry);
  add_series(registry);
  add_shapes(registry);
  add_solids(registry);
  add_terms(registry);
#ifdef SPHAGNUM_GDAL_LIBRARY
  add_terrain(registry);
#else
  registry.absent["terrain"] = "needs GDAL; install libgdal-dev, and build Sphagnum again";
#endif
  add_totals(registry);
  add_waves(registry);
  add_wcsph(registry);
  add_z_index(registry);
  for (const char* name : {"grid", "mesh", "surface", "vtk"})
    registry.absent[name] = "needs VTK; link sphagnum::vtk and use all_plugins()";
  return registry;
}

}  // namespace sphagnum
