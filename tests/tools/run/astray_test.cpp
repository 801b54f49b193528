// What others do to a run's files, its folder and its terminal while it goes on.
#include <fmt/format.h>

#include "project.hpp"

namespace {

/// The small dam break, after its second frame is on disk.
sphagnum::Simulation half_way(const Project& project, std::string& warnings) {
  sphagnum::Simulation simulation(
      test_plugins(), project / "dam.yaml",
      {.output_folder = project / "out/dam",
       .log = [&](sphagnum::LogLevel, const std::string& text) { warnings += text; }});
  simulation.advance_to(0.012);
  // It waits for the frame that is being written.
  simulation.snapshot();
  return simulation;
}

}  // namespace

TEST_CASE("A table or series that is deleted or replaced during a run is written anew") {
  const Project project;
  project.expect(0, "sphagnum run dam.yaml --out alone");
  std::string warnings;
  sphagnum::Simulation simulation = half_way(project, warnings);
  project.expect(0, "sed -i s/time/Zeit/ out/dam/totals.csv && rm out/dam/water.pvd out/dam/run.json");
  simulation.run();
  CHECK(read_table(project / "out/dam/totals.csv").at("time") == std::vector<double>{0, 0.01, 0.02});
  CHECK(read_file(project / "out/dam/water.pvd") == read_file(project / "alone/water.pvd"));
  CHECK(read_file(project / "out/dam/totals.csv.edited").starts_with("Zeit,"));
  CHECK(project.report().at("status") == "done");
  CHECK_THAT(warnings, says("totals.csv' was replaced") && says("water.pvd' was moved or deleted"));
}

TEST_CASE("A run whose results have gone fails with the cause") {
  const auto [mishap, cause] = GENERATE(
      std::pair("mv out/dam out/other", "was renamed or deleted"),
      std::pair("rm -r out", "was renamed or deleted"),
      std::pair("rm -r out/dam/water", "missing or empty: water/water_000000.vtp, water/water_000001.vtp"),
      std::pair("echo time > out/dam/totals.csv", "another program has written into"));
  const Project project;
  std::string warnings;
  sphagnum::Simulation simulation = half_way(project, warnings);
  project.expect(0, mishap);
  CHECK_THROWS_WITH(simulation.run(), says(cause));
  CHECK((!fs::exists(project / "out/dam") || project.report().at("status") == "failed"));
}

TEST_CASE("A run whose folder was renamed leaves the next run under its old name alone") {
  const Project project;
  std::string warnings;
  sphagnum::Simulation simulation = half_way(project, warnings);
  project.expect(0, "mv out/dam out/other && sphagnum run dam.yaml --set width=0.2");
  const Files next = project.contents("out/dam");
  CHECK_THROWS_WITH(simulation.run(), says("was renamed or deleted"));
  CHECK(project.contents("out/dam") == next);
}

TEST_CASE("A host may change its working directory") {
  const Project project;
  const TemporaryFolder elsewhere;
  const fs::path before = fs::current_path();
  fs::current_path(project.path());
  sphagnum::Simulation simulation(test_plugins(), "dam.yaml", {.output_folder = "out/dam"});
  fs::current_path(elsewhere.path());
  CHECK_NOTHROW(simulation.checkpoint());
  CHECK_NOTHROW(simulation.run());
  fs::current_path(before);
  CHECK(fs::is_empty(elsewhere.path()));
  CHECK(project.frames() == 3);
  CHECK_THAT(project.expect(0, "sphagnum run dam.yaml --resume"), says("nothing to do"));
}

TEST_CASE("--resume names earlier frames that are missing or empty") {
  const Project project;
  project.write("dam.yaml", std::string(small_dam_break) + "  - checkpoint\n");
  project.expect(0, "sphagnum run dam.yaml --steps 120");
  project.expect(0, "rm out/dam/water/water_000000.vtp && : > out/dam/water/water_000001.vtp");
  CHECK_THAT(project.expect(0, "sphagnum run dam.yaml --resume --quiet --set duration=0.04"),
             says("2 of the run's files") && says("water/water_000000.vtp, water/water_000001.vtp"));
  CHECK(project.report().at("status") == "done");
}

TEST_CASE("A closed pipe does not end the command") {
  const Project project;
  for (const char* line : {"run dam.yaml", "check dam.yaml --out first"}) {
    // The loop ends once the reader has gone.
    project.expect(
        0, fmt::format("(while (echo); do :; done; sphagnum {} 2>&1; echo $? > status) | true", line));
    CHECK(read_file(project / "status") == "0\n");
  }
  CHECK(project.report().at("status") == "done");
  CHECK(fs::exists(project / "first/water.pvd"));
  CHECK_THAT(project.expect(1, "sphagnum schema > /dev/full"), says("No space left"));
}

TEST_CASE("run.json and the progress line follow a run, which under nohup outlives SIGHUP") {
  const Project project;
  // One particle falls freely, and another leaves the domain at once.
  project.write("fall.yaml", R"(
dimensions: 2
spacing: 1
end_time: 1e6
gravity: [0, -2]
domain: {min: [0, -1e15], max: [2, 1]}
groups:
  dust: {kind: points, fill: [box: {min: [0, 0], max: [2, 1]}], initial: {velocity: [1000 * (x - 0.5), 0]}}
stages: [integrate: {time_step: 0.001}])");
  const std::string log =
      project.expect(143,
                     "nohup sphagnum run fall.yaml --out out > log 2>&1 & run=$!;"
                     "while kill -0 $run && ! grep -qs '\"steps\": [1-9]' out/run.json; do sleep 0.02; done;"
                     "cp out/run.json during.json; kill -HUP $run;"
                     "while kill -0 $run && ! grep -q 'max speed' log; do sleep 0.02; done;"
                     "kill $run; wait $run; status=$?; cat log; exit $status");
  const nlohmann::json during = nlohmann::json::parse(read_file(project / "during.json"));
  CHECK(during.at("status") == "running");
  CHECK(during.at("time") == Approx(0.001 * during.at("steps").get<double>()));
  CHECK_THAT(log, says("dt = 0.001 s") && says("lost 1"));
  const auto number_after = [&](const std::string& label) {
    return std::stod(log.substr(log.find(label) + label.size()));
  };
  CHECK(number_after("max speed ") == Approx(2 * number_after("left  t = ")).epsilon(0.01));
}

TEST_CASE("A stop by --time-limit says so under --quiet too") {
  const Project project;
  CHECK_THAT(project.expect(0, "sphagnum run dam.yaml --quiet --time-limit 0"),
             says("interrupted by --time-limit") && says("--resume"));
}

TEST_CASE("A file whose close fails does not pass for whole") {
  // A table is also closed once when it is made.
  const auto [name, spared] =
      GENERATE(std::pair("unfinished.part", 0), std::pair("totals.csv", 1), std::pair("water_000001.vtp", 0));
  const Project project;
  project.write("dam.yaml", std::string(small_dam_break) + "  - checkpoint\n");
  CHECK_THAT(
      project.expect(
          1, fmt::format("FAILING_CLOSE={} FAILING_CLOSE_AFTER={} LD_PRELOAD='{}' sphagnum run dam.yaml",
                         name, spared, FAILING_CLOSE_LIBRARY)),
      says("cannot write") && says("quota"));
  CHECK(project.report().at("status") == "failed");
  if (name == std::string("unfinished.part")) CHECK(fs::is_empty(project / "out/dam/checkpoints"));
}
