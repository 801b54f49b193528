#include <sphagnum/built_in.hpp>

#include "plugins.hpp"

namespace sphagnum {

Registry built_in_plugins() {
  Registry registry;
  for (const auto add : {add_gauge, add_gradient, add_integrate, add_nearest, add_neighbors, add_openings,
                         add_points, add_probe, add_shapes, add_terms, add_totals, add_wcsph, add_z_index})
    add(registry);
  return registry;
}

}  // namespace sphagnum
