// A program that embeds the solver, and loads the library through a scene.
#include <cstdio>
#include <sphagnum/built_in.hpp>
#include <sphagnum/simulation.hpp>

int main() {
  sphagnum::Registry registry = sphagnum::built_in_plugins();
  sphagnum::add_vtk_plugins(registry);
  sphagnum::Simulation simulation(registry, "scene.yaml");
  simulation.run();
  std::printf("%.4f", simulation.group("beads").position().read()[0] + simulation.world().origin[0]);
}
