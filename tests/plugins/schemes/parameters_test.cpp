// Real numbers reach the kernels at run time.
#include "own_plugins.hpp"

namespace {

constexpr const char* thrust = R"(
name: thrust
parameters: {push: {type: vector}, gain: {default: 1, min: 0}, gears: {type: integer, default: 1}}
before: i.acceleration += gain * gears * push
)";

constexpr const char* thrust_stages = "integrate: {time_step: 0.125}, thrust: {push: [1, 2]}";

}  // namespace

TEST_CASE("Other real numbers, densities or gravity give the same kernels") {
  const auto code = [](double speed, double alpha, const char* density, const char* gravity) {
    return load_scene(
               still_tank(fmt::format("wcsph: {{sound_speed: {}}}, artificial_viscosity: {{alpha: {}}}, "
                                      "density_diffusion: {{delta: {}}}, viscosity: {{kinematic: {}}}",
                                      speed, alpha, 2 * alpha, alpha / 7),
                          density, gravity))
        .generated_code();
  };
  const std::string first = code(30, 0.02, "1000", "9.81");
  CHECK((code(41.5, 0.07, "998.2", "1.62") == first));
  CHECK((code(1, 1, "1", "1") == first));
}

TEST_CASE("A host changes a parameter between steps, and nothing is compiled") {
  sphagnum::Simulation simulation = load_scene(row_of_four(thrust_stages), {thrust}, BOTH_FORMS());
  simulation.advance_to(0.5);
  const double compiled = simulation.device().compile_seconds();
  simulation.set_parameter("thrust", "push", {-3, 0.5});
  simulation.set_parameter("thrust", "gain", {4});
  simulation.set_parameter("integrate", "time_step", {0.25});
  simulation.run();
  CHECK(simulation.device().compile_seconds() == compiled);
  CHECK(simulation.steps() == 6);
  CHECK(simulation.parameter("thrust", "push") == std::vector<double>{-3, 0.5});
  CHECK(misses(simulation.read("row", "velocity"), {0.5 - 6, 1 + 1}, 1e-6) == 0);
}

TEST_CASE("A parameter may go to zero and back") {
  sphagnum::Simulation simulation = load_scene(row_of_four(thrust_stages), {thrust});
  simulation.set_parameter("thrust", "gain", {0});
  simulation.advance_to(0.5);
  simulation.set_parameter("thrust", "gain", {2});
  simulation.run();
  CHECK(misses(simulation.read("row", "velocity"), {1, 2}, 1e-6) == 0);
}

TEST_CASE("A snapshot holds the parameters of its time") {
  sphagnum::Simulation simulation = load_scene(row_of_four(thrust_stages), {thrust});
  simulation.advance_to(0.25);
  const sphagnum::Snapshot before = simulation.snapshot();
  simulation.set_parameter("thrust", "gain", {3});
  const sphagnum::Snapshot after = simulation.snapshot();
  for (const auto& [snapshot, gain] : {std::pair(&before, 1.0), std::pair(&after, 3.0)}) {
    simulation.restore(*snapshot);
    CHECK(simulation.parameter("thrust", "gain") == std::vector<double>{gain});
    simulation.advance_to(0.5);
    CHECK(simulation.read("row", "velocity")[0] == Approx(0.25 + 0.25 * gain));
  }
}

TEST_CASE("A new sound speed changes the pressure and the time step") {
  sphagnum::Simulation simulation = load_scene(still_tank("wcsph: {sound_speed: 30}"));
  simulation.start();
  const double pressure = simulation.read("water", "pressure")[0];
  const double step = simulation.time_step();
  simulation.set_parameter("wcsph", "sound_speed", {60});
  CHECK(simulation.read("water", "pressure")[0] == Approx(4 * pressure).epsilon(1e-3));
  CHECK(simulation.time_step() == Approx(step / 2));
}

TEST_CASE("A change that cannot be made is refused, and changes nothing") {
  sphagnum::Simulation simulation = load_scene(row_of_four(thrust_stages), {thrust});
  CHECK_THROWS_WITH(simulation.set_parameter("trust", "gain", {2}), says("did you mean 'thrust'"));
  CHECK_THROWS_WITH(simulation.set_parameter("thrust", "gian", {2}), says("did you mean 'gain'"));
  CHECK_THROWS_WITH(simulation.set_parameter("thrust", "gears", {2}),
                    says("is fixed once the scene is loaded"));
  CHECK_THROWS_WITH(simulation.set_parameter("thrust", "push", {2}), says("takes 2 numbers"));
  CHECK_THROWS_AS(simulation.set_parameter("thrust", "gain", {-1}), sphagnum::InputError);
  CHECK_THROWS_AS(simulation.set_parameter("thrust", "gain", {std::nan("")}), sphagnum::InputError);
  simulation.run();
  CHECK(misses(simulation.read("row", "velocity"), {1, 2}, 1e-6) == 0);
}
