// A program that asks the services to describe the library's shape.
#include <cstdio>
#include <sphagnum/built_in.hpp>
#include <sphagnum/services/reference.hpp>

int main() {
  sphagnum::Registry registry = sphagnum::all_plugins();
  sphagnum::load_plugins_to_describe({"scene.yaml"}, registry);
  std::fputs(sphagnum::scene_reference_entry(registry, "ring").c_str(), stdout);
}
