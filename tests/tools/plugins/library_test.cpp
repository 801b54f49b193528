#include <cmath>
#include <numbers>

#include "session.hpp"

TEST_CASE("A library that is built against an installed copy adds a shape, a scheme, a stage and an output") {
  Session session;
  session.install();
  std::filesystem::copy(project_file("tests/tools/plugins/outside"), session / "outside");
  session.expect(0, "cmake -S outside -B build -DCMAKE_PREFIX_PATH=\"$PWD/moved\" && cmake --build build");
  session.expect_installed_package("build");
  const auto run = [&](int status, const std::string& plugins, const std::string& more_stages = "") {
    session.write("scene.yaml", "dimensions: 2\nend_time: 1\nplugins: [" + plugins +
                                    "]\ngroups: {beads: {kind: points, fill: [ring: {count: 12}]}}\n"
                                    "stages: [creep, pull, totals: {every: step}" +
                                    more_stages + "]");
    return session.expect(status, "sphagnum run scene.yaml");
  };

  CHECK_THAT(run(0, "build/outside.so"), says("scene.yaml:3:11: this plugin replaces the built-in 'totals'"));
  const std::vector<double> gaps = read_table(session / "out/scene/gap.csv").at("gap");
  REQUIRE(gaps.size() == 5);
  // Each step of 0.25 s shrinks the ring by a quarter.
  for (std::size_t step = 0; step < gaps.size(); ++step)
    CHECK(gaps[step] == Approx(2 * std::sin(std::numbers::pi / 12) * std::pow(0.75, step)).epsilon(1e-5));

  CHECK(std::stod(session.expect(0, "build/host")) == Approx(std::pow(0.75, 4)).margin(1e-4));
  CHECK_THAT(session.expect(0, "build/describe"), says("count: integer; required"));

  // Only a header that says so brings in another library's.
  const std::string included =
      session.expect(0,
                     "find moved/include/sphagnum -type f | grep -vE 'opencl|mpi|vtk_' | "
                     "xargs c++ -std=c++20 -x c++ -Imoved/include -M");
  CHECK_THAT(included, says("simulation.hpp") && says("sphagnum.h") && !says("/CL/") && !says("mpi.h") &&
                           !says("/vtk") && !says("yaml-cpp") && !says("/fmt/") && !says("spdlog") &&
                           !says("Eigen"));

  // It is caught after the simulation is gone.
  CHECK_THAT(run(1, "build/outside.so", ", fail"), says("a failure of the library's own type"));

  session.write("garbage.so", "This is text.");
  session.write("pull.yaml", "name: pull");
  for (const auto& [plugins, message] : std::map<std::string, std::string>{
           {"build/libfuture.so", "built for version 999 of the plugin interface"},
           {"build/libunrelated.so", "is no plugin"},
           {"build/absent.so", "'build/absent.so' does not exist"},
           {"garbage.so", "cannot be loaded"},
           {"outside/pull.cl", "list the kernel's manifest"},
           {"pull.yaml, build/outside.so",
            "two plugins are named 'pull': the other is at scene.yaml:3:11"}}) {
    CHECK_THAT(run(2, plugins), says("scene.yaml:3:") && says(message));
  }
}
