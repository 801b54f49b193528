#pragma once
#include <sphagnum/registry.hpp>

namespace sphagnum {

/// Every built-in plugin that needs no VTK.
Registry built_in_plugins();

/// Adds the plugins that read and write VTK files. They are in the library `sphagnum::vtk`.
void add_vtk_plugins(Registry& registry);

/// What the command has: both of the above.
inline Registry all_plugins() {
  Registry registry = built_in_plugins();
  add_vtk_plugins(registry);
  return registry;
}

}  // namespace sphagnum
