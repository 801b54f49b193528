#include "scene/scene.hpp"

#include <sphagnum/built_in.hpp>

#include "fuzz.hpp"

// A fuzzer must not open files, or load libraries, by names that it has made up.
void sphagnum::load_plugins(const std::vector<Text>& /*files*/, Registry& /*registry*/, const Log& /*log*/) {}

void read_input(sphagnum::Source file) {
  using namespace sphagnum;
  static const Registry registry = [] {
    Registry all = built_in_plugins();
    add_vtk_plugins(all);
    return all;
  }();
  const Scene scene(registry, file, {}, {});
  require(!scene.groups.empty() && scene.world.end_time >= scene.world.start_time);
}
