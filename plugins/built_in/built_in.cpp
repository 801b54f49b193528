#include <sphagnum/built_in.hpp>

#include "built_in_plugins.hpp"

namespace sphagnum {
namespace {

/// A program that was written against release 0.1 may have given any other name to a plugin of its own.
template <class Type>
void let_new_names_yield(std::map<std::string, Type>& types) {
  const std::set<std::string_view> released{"absorber",
                                            "artificial_viscosity",
                                            "body_force",
                                            "box",
                                            "checkpoint",
                                            "cylinder",
                                            "density_diffusion",
                                            "flow_gradient",
                                            "force",
                                            "free_surface",
                                            "gauge",
                                            "gradient",
                                            "inlet",
                                            "integrate",
                                            "nearest",
                                            "neighbors",
                                            "outlet",
                                            "points",
                                            "probe",
                                            "shifting",
                                            "sphere",
                                            "tank",
                                            "totals",
                                            "viscosity",
                                            "wave_maker",
                                            "wcsph",
                                            "z_index"};
  for (auto& [name, type] : types) type.yields_name = !released.contains(name);
}

}  // namespace

Registry built_in_plugins() {
  Registry registry;
  add_average(registry);
  add_checkpoint(registry);
  add_flood(registry);
  add_flow(registry);
  add_gas(registry);
  add_gauge(registry);
  add_gradient(registry);
  add_integrate(registry);
  add_isph(registry);
  add_materials(registry);
  add_mooring(registry);
  add_nearest(registry);
  add_neighbors(registry);
  add_openings(registry);
  add_points(registry);
  add_polygon(registry);
  add_poses(registry);
  add_power(registry);
  add_probe(registry);
  add_runup(registry);
  add_section(registry);
  add_series(registry);
  add_shapes(registry);
  add_solids(registry);
  add_surface_tension(registry);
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
  let_new_names_yield(registry.stages);
  let_new_names_yield(registry.shapes);
  return registry;
}

}  // namespace sphagnum
