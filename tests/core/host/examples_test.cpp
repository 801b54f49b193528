#include <numeric>
#include <sstream>

#include "hosted_scenes.hpp"

TEST_CASE("The example's gate comes to rest where its spring holds the water, with no VTK linked") {
  const TemporaryFolder folder;
  REQUIRE(shell(folder.path(), "spring_gate > gate.csv").status == 0);
  auto table = read_table(folder / "gate.csv");
  // The water keeps its area, and the spring holds rho g depth^2 / 2.
  double shift = 0;
  for (int k = 0; k < 50; ++k) shift = 1000 * 9.81 / 2 * std::pow(0.3 * 0.2 / (0.3 + shift), 2) / 4000;
  const Numbers& shifts = table["shift"];
  REQUIRE(shifts.size() == 150);
  // To a fifth of a spacing, since the error is in proportion to that. The mean is over one period of
  // sloshing.
  CHECK(std::accumulate(shifts.end() - 70, shifts.end(), 0.0) / 70 == Approx(shift).margin(0.002));
  CHECK_THAT(shell(folder.path(), "ldd \"$(command -v spring_gate)\"").output,
             says("libsphagnum") && !says("vtk"));
}

TEST_CASE("The smallest C host runs a scene that writes VTK files") {
  const TemporaryFolder folder;
  folder.write("beads.yaml", beads_scene + std::string("  - vtk\n"));
  CHECK(shell(folder.path(), "smallest_host beads.yaml beads").output == "1000.05 1.05 0\n");
  CHECK(std::filesystem::exists(folder / "out/beads.pvd"));
  const Outcome refused = shell(folder.path(), "smallest_host beads.yaml water");
  CHECK(refused.status == 2);
  CHECK_THAT(refused.output, says("there is no group 'water'"));
}
