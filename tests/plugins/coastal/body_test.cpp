// Bodies in waves: the short versions of the validation's cases.
#include "support/command_run.hpp"

TEST_CASE("the work of waves on a flap is what its damper takes and it stores") {
  const CommandRun run("wave_energy_flap.yaml", "--set dp=0.04 --set duration=6 --set rows=0.002");
  const Numbers times = run.column("hinge", "time");
  const Numbers torques = run.column("load", "torque");
  const Numbers spins = run.column("flap", "angular_velocity");
  const Numbers powers = run.column("hinge", "power");
  double work = 0;
  double taken = 0;
  for (std::size_t k = 1; k < times.size(); ++k) {
    work += (times[k] - times[k - 1]) * torques[k] * spins[k];
    taken += (times[k] - times[k - 1]) * powers[k];
  }
  const Numbers potential = run.column("flap", "potential_energy");
  CHECK(work > 1);
  CHECK(taken + run.column("flap", "kinetic_energy").back() + potential.back() - potential.front() ==
        Approx(work).epsilon(0.02));
}

TEST_CASE("a coarse sphere heaves at about the measured period") {
  const CommandRun run("validation/heaving_sphere.yaml",
                       "--set dp=0.0375 --set half_width=0.6 --set depth=0.45 --set duration=0.45");
  const Numbers heights = run.column("sphere", "center_z");
  const auto trough = std::ranges::min_element(heights);
  // Kramer et al. (2021) measured a period of 0.787 s.
  CHECK(run.column("sphere", "time")[static_cast<std::size_t>(trough - heights.begin())] ==
        Approx(0.787 / 2).epsilon(0.1));
}
