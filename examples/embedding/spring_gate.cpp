// Water pushes a gate back against its spring. The host integrates the gate, at a time step of its own, and
// prints a table. The gate comes to rest where the spring holds the water's rho g depth^2 / 2.
#include <cstdio>
#include <sphagnum/built_in.hpp>
#include <sphagnum/scene_value.hpp>
#include <sphagnum/simulation.hpp>

using namespace sphagnum;

namespace {

// In SI units, for a metre of span.
constexpr double length = 0.3;
constexpr double depth = 0.2;
constexpr double mass = 20;
constexpr double stiffness = 4000;
constexpr double damping = 700;
constexpr double interval = 0.001;
constexpr int intervals = 1500;

SceneValue filled(const char* shape, double left, double right, double top) {
  return list_of({map_of({{shape, map_of({{"min", list_of({left, 0})}, {"max", list_of({right, top})}})}})});
}

SceneValue scene() {
  const SceneValue groups = map_of(
      {{"water", map_of({{"kind", "fluid"}, {"density", 1000}, {"fill", filled("box", 0, length, depth)}})},
       {"gate", map_of({{"kind", "wall"}, {"fill", filled("box", length, length + 0.04, 0.3)}})},
       {"tank", map_of({{"kind", "wall"}, {"fill", filled("tank", 0, length + 0.2, 0.3)}})}});
  const SceneValue stages = list_of({"flow"});
  return map_of({{"dimensions", 2},
                 {"spacing", 0.01},
                 {"gravity", list_of({0, -9.81})},
                 {"end_time", intervals * interval},
                 {"groups", groups},
                 {"stages", stages}});
}

}  // namespace

int main() try {
  Simulation simulation(built_in_plugins(), Source{"gate", scene().text()});
  double shift = 0;
  double speed = 0;
  std::puts("time,shift,force");
  for (int k = 1; k <= intervals; ++k) {
    const double force = simulation.force("gate").force[0];
    if (k % 10 == 1) std::printf("%g,%g,%g\n", simulation.time(), shift, force);
    const double acceleration = (force - stiffness * shift - damping * speed) / mass;
    simulation.set_motion("gate", {.center = {shift}, .velocity = {speed}, .acceleration = {acceleration}});
    simulation.advance_to(k * interval);
    shift += interval * (speed + interval / 2 * acceleration);
    speed += interval * acceleration;
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
