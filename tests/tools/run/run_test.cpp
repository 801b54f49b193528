// `sphagnum run`, `check` and `devices`, as a user or a batch script meets them.
#include <fmt/format.h>

#include <csignal>

#include "project.hpp"

TEST_CASE("A run writes its files and its report") {
  const Project project;
  CHECK(project.expect(0, "sphagnum run dam.yaml --quiet --set duration=0.06/2 --set width=0.2").empty());
  const nlohmann::json report = project.report();
  CHECK(report.at("status") == "done");
  CHECK(report.at("version") == std::string(sphagnum::version()));
  CHECK(report.at("device") == sphagnum::Device().info().name);
  CHECK(report.at("parameters") == nlohmann::json{{"duration", 0.03}, {"cfl", 0.2}, {"width", 0.2}});
  CHECK(report.at("time") == 0.03);
  const int steps = report.at("steps");
  CHECK(steps >= 150);
  CHECK(report.at("rate_evaluations") == steps + 1);
  CHECK(report.at("list_builds") >= 1);
  CHECK(report.at("list_builds") < steps / 5);
  CHECK(report.at("step_seconds") > 0);
  CHECK(report.at("peak_device_bytes") > 200 * 40);
  CHECK(report.at("groups").at("water") == nlohmann::json{{"count", 200}, {"lost", 0}});
  CHECK(report.at("stages").at("wcsph+artificial_viscosity+density_diffusion") > 0);
  CHECK(project.frames() == 4);
}

TEST_CASE("--steps ends a run as its end would") {
  const Project project;
  project.expect(0, "sphagnum run dam.yaml --steps 7");
  CHECK(project.report().at("steps") == 7);
  CHECK(project.frames() == 2);
  CHECK(read_table(project / "out/dam/totals.csv")["time"] ==
        std::vector<double>{0, project.report().at("time")});
  project.expect(0, "sphagnum run --steps 0 dam.yaml");
  CHECK(project.frames() == 1);
}

TEST_CASE("Bad input has status 2, speaks on standard error, and writes nothing") {
  const Project project;
  project.write("bad.yaml", std::string(small_dam_break) + "  - vtk: {evry: 1}\n");
  const std::vector<std::pair<std::string, std::string>> faults{
      {"run bad.yaml", "bad.yaml:16:11: the stage 'vtk' has no key 'evry'; did you mean 'every'?"},
      {"check bad.yaml", "bad.yaml:16:11: "},
      {"run missing.yaml", "cannot read 'missing.yaml'"},
      {"run .", "cannot read '.'"},
      {"run", "SCENE"},
      {"run dam.yaml --set widht=1", "did you mean 'width'?"},
      {"run dam.yaml --set width", "NAME=VALUE"},
      {"run dam.yaml --set width=1cm", "no units"},
      {"run dam.yaml --steps -1", "--steps"},
      {"run dam.yaml --device 99", "99"},
      {"run dam.yaml --device abacus", "abacus"},
      {"run dam.yaml --fast", "--fast"}};
  for (const auto& [arguments, cause] : faults)
    CHECK_THAT(project.expect(2, "sphagnum " + arguments + " >/dev/null"), says(cause));
  CHECK(!fs::exists(project / "out"));
}

TEST_CASE("check and devices describe without running") {
  const Project project;
  CHECK_THAT(project.expect(0, "sphagnum check dam.yaml --set width=0.204"),
             says("water: 200 particles") && says("Memory") && says("0.0002 s") &&
                 says("artificial_viscosity + density_diffusion") && says("moves from 0.204 to 0.2"));
  CHECK(!fs::exists(project / "out"));
  CHECK_THAT(project.expect(0, "sphagnum devices"), says(sphagnum::Device().info().name + " (the default)"));
}

TEST_CASE("A run replaces its own output, and nobody else's") {
  const Project project;
  project.expect(0, "sphagnum run dam.yaml");
  const fs::path notes = project.write("out/dam/water/notes.txt", "mine");
  project.expect(0, "cd out && sphagnum run ../dam.yaml --out dam/ --steps 0");
  CHECK(project.frames() == 2);

  project.write("other/dam.yaml", small_dam_break);
  CHECK_THAT(project.expect(2, "sphagnum run other/dam.yaml"), says("another scene") && says("--overwrite"));
  CHECK(project.report().at("steps") == 0);
  project.expect(0, "sphagnum run other/dam.yaml --steps 1 --overwrite");
  CHECK(project.report().at("steps") == 1);
  CHECK(read_file(notes) == "mine");

  const fs::path table = project.write("results/totals.csv", "mine");
  CHECK_THAT(project.expect(2, "sphagnum run dam.yaml --out results"), says("totals.csv"));
  CHECK(read_file(table) == "mine");
  CHECK_THAT(project.expect(1, "sphagnum run dam.yaml --out dam.yaml/below"), says("output folder"));
}

TEST_CASE("A run that blows up has status 1, names the step and the particle, and keeps its frames") {
  const Project project;
  CHECK_THAT(project.expect(1, "sphagnum run dam.yaml --set cfl=5 --set duration=1"),
             says("step ") && says("particle ") && says("of 'water'"));
  CHECK(project.report().at("status") == "failed");
  CHECK(project.frames() >= 1);
  CHECK(read_file(project / "out/dam/water.pvd").ends_with("</VTKFile>\n"));
}

TEST_CASE("A signal ends a run in good order") {
  const Project project;
  const auto [name, number] = GENERATE(std::pair("INT", 2), std::pair("TERM", 15), std::pair("HUP", SIGHUP),
                                       std::pair("USR1", SIGUSR1));
  project.expect(128 + number,
                 std::string("env --default-signal=HUP sphagnum run dam.yaml --set duration=100 & run=$!;"
                             "while kill -0 $run && [ ! -e out/dam/water/water_000001.vtp ];"
                             "do sleep 0.02; done; kill -s ") +
                     name + " $run; wait $run");
  CHECK(project.report().at("status") == "interrupted");
  CHECK(!fs::is_empty(project / "out/dam/checkpoints"));
  CHECK(read_table(project / "out/dam/totals.csv")["time"].back() == project.report().at("time"));
}

TEST_CASE("Results have the same bits with one thread and two") {
  const Project project;
  project.write("dam.yaml", std::string(small_dam_break) + "  - force: {of: tank, every: step}\n");
  for (const char* form : {"vector", "scalar"}) {
    for (const int threads : {1, 2}) {
      project.expect(0,
                     fmt::format("POCL_MAX_PTHREAD_COUNT={0} sphagnum run dam.yaml --device cpu --form {1} "
                                 "--set width=2 --set duration=0.04 --out {0}",
                                 threads, form));
    }
    CHECK(project.report("1").at("list_builds") > 2);
    project.expect(0, "diff -r --exclude run.json 1 2");
  }
}

TEST_CASE("Oclgrind finds no race and no bad access") {
  const Project project;
  if (shell(project.path(), "command -v oclgrind").status != 0) {
    WARN("skipped: oclgrind is not installed");
    return;
  }
  const std::string form = GENERATE("vector", "scalar");
  project.expect(0,
                 "oclgrind --data-races --check-api --log oclgrind.log sphagnum run dam.yaml --steps 2 "
                 "--set width=0.05 --form " +
                     form);
  CHECK_THAT(project.report().at("device"), says("Oclgrind"));
  CHECK(read_file(project / "oclgrind.log").empty());
}

// Oclgrind reports itself as a GPU, so several work-items share each particle's neighbours.
TEST_CASE("Oclgrind gets the result of a CPU with openings, a body and a probe, and finds no race") {
  const Project project;
  if (shell(project.path(), "command -v oclgrind").status != 0) {
    WARN("skipped: oclgrind is not installed");
    return;
  }
  for (const char* name : {"flume.yaml", "dye.yaml"})
    fs::copy(project_file("tests/formats") / name, project / name);
  const std::string run =
      "sphagnum run flume.yaml --set duration=0.0006 --set frames=0.0006 --set depth=0.05 --set length=0.16";
  project.expect(0, run + " --out cpu");
  project.expect(0,
                 "oclgrind --data-races --check-api --log oclgrind.log " + run + " --form scalar --out gpu");
  CHECK(read_file(project / "oclgrind.log").empty());
  for (const auto& [table, column] : {std::pair("raft.csv", "kinetic_energy"), {"dye.csv", "dye"}}) {
    const std::vector<double> expected = read_table(project / "cpu" / table).at(column);
    CHECK(expected.back() > 0);
    CHECK(read_table(project / "gpu" / table).at(column).back() == Approx(expected.back()).epsilon(1e-3));
  }
}
