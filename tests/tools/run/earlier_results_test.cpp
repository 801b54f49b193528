// No single command loses a finished result.
#include "project.hpp"

namespace {

/// Those of `files` that are not in a subfolder of that name.
Files without(Files files, const std::string& subfolder) {
  std::erase_if(files, [&](const auto& file) { return file.first.starts_with(subfolder + "/"); });
  return files;
}

}  // namespace

TEST_CASE("A second run moves the first to previous/, in place of what was there") {
  const Project project;
  project.write("dam.yaml", std::string(small_dam_break) + "  - checkpoint: {every: 0.01}\n");
  CHECK_THAT(project.expect(0, "sphagnum run dam.yaml --set duration=0.04"), !says("previous"));
  const Files first = project.contents("out/dam");
  CHECK_THAT(project.expect(0, "sphagnum run dam.yaml --quiet --set width=0.2"),
             says("out/dam/previous/") && says("drops what that held"));
  CHECK(project.contents("out/dam/previous") == first);
  CHECK(project.frames() == 3);

  const Files second = without(project.contents("out/dam"), "previous");
  const fs::path notes = project.write("out/dam/previous/notes.txt", "mine");
  project.expect(0, "sphagnum run dam.yaml --steps 1");
  CHECK(read_file(notes) == "mine");
  fs::remove(notes);
  CHECK(project.contents("out/dam/previous") == second);

  CHECK_THAT(project.expect(0, "sphagnum run dam.yaml --steps 2 --overwrite"), !says("previous"));
  CHECK(project.contents("out/dam/previous") == second);
  // It is a run's folder like any other.
  project.expect(0,
                 "sphagnum run dam.yaml --set width=0.2 --set duration=0.03 --resume --out out/dam/previous");
  CHECK(read_table(project / "out/dam/previous/totals.csv").at("time").size() == 4);
}

TEST_CASE("A run that failed does not displace one that was done") {
  const Project project;
  project.expect(0, "sphagnum run dam.yaml");
  const Files done = project.contents("out/dam");
  project.expect(1, "sphagnum run dam.yaml --set cfl=5 --set duration=1");
  CHECK_THAT(project.expect(0, "sphagnum run dam.yaml --steps 1"), says("previous/unfinished"));
  CHECK(without(project.contents("out/dam/previous"), "unfinished") == done);
  CHECK(project.report("out/dam/previous/unfinished").at("status") == "failed");
}

TEST_CASE("A move to previous/ that was cut short goes on, and a file of the user's there is spared") {
  const Project project;
  project.expect(0, "sphagnum run dam.yaml");
  const Files first = project.contents("out/dam");
  const fs::path table = project.write("out/dam/previous/totals.csv", "mine");
  CHECK_THAT(project.expect(2, "sphagnum run dam.yaml"), says("previous/totals.csv") && says("move it away"));
  CHECK(read_file(table) == "mine");
  fs::remove(table);
  // The frames cannot go where a file has their folder's name, and by then the table has moved.
  const fs::path obstacle = project.write("out/dam/previous/water", "");
  project.expect(1, "sphagnum run dam.yaml");
  REQUIRE(fs::exists(table));
  fs::remove(obstacle);
  project.expect(0, "sphagnum run dam.yaml --steps 1");
  CHECK(project.contents("out/dam/previous") == first);
}

TEST_CASE("A group may be called previous") {
  const Project project;
  std::string scene = small_dam_break;
  project.write("dam.yaml", scene.replace(scene.find("water:"), 5, "previous"));
  project.expect(
      0, "sphagnum run dam.yaml && sphagnum run dam.yaml --steps 1 && sphagnum run dam.yaml --steps 0");
  CHECK(fs::exists(project / "out/dam/previous/previous_000000.vtp"));
  CHECK(fs::exists(project / "out/dam/previous/previous/previous_000001.vtp"));
  CHECK(!fs::exists(project / "out/dam/previous/previous/previous_000002.vtp"));
}

TEST_CASE("--resume leaves a finished run alone, unless the scene has changed") {
  const Project project;
  project.expect(0, "sphagnum run --resume dam.yaml");
  const Files finished = project.contents("out/dam");
  CHECK_THAT(project.expect(0, "sphagnum run dam.yaml --resume --quiet"), says("nothing to do"));
  CHECK(project.contents("out/dam") == finished);
  CHECK_THAT(project.expect(0, "sphagnum run dam.yaml --resume --set duration=0.03"), says("previous/"));
  CHECK(project.contents("out/dam/previous") == finished);
  CHECK(project.frames() == 4);

  fs::remove(project / "out/dam/water/water_000001.vtp");
  CHECK_THAT(project.expect(0, "sphagnum run dam.yaml --resume --set duration=0.03"),
             says("missing or empty: water/water_000001.vtp"));
  // `rm *` leaves the hidden list behind.
  project.expect(0, "rm -r out/dam/* && sphagnum run dam.yaml --resume --set duration=0.03");
  CHECK(project.frames() == 4);
  CHECK_THAT(project.expect(2, "sphagnum run --resume"), says("SCENE is required"));
  CHECK_THAT(project.expect(2, "sphagnum run --resume step.h5"), says("SCENE is required"));
}

TEST_CASE("Going back into a finished run keeps all of it in previous/") {
  const Project project;
  project.write("dam.yaml", std::string(small_dam_break) + "  - checkpoint: {every: 0.01}\n");
  project.expect(0, "sphagnum run dam.yaml");
  const Files finished = project.contents("out/dam");
  project.expect(0,
                 "sphagnum run dam.yaml --set duration=0.015 --resume $(ls out/dam/checkpoints/* | head -1)");
  CHECK(project.contents("out/dam/previous") == finished);
  CHECK(read_table(project / "out/dam/totals.csv").at("time") == std::vector<double>{0, 0.01, 0.015});
}

TEST_CASE("A checkpoint of another run starts a branch, and is not joined to the frames that are there") {
  const Project project;
  // With no table, the two runs differ only within their frames.
  std::string scene = std::string(small_dam_break) + "  - checkpoint\n";
  project.write("dam.yaml",
                scene.erase(scene.find("  - totals"), scene.find("  - vtk") - scene.find("  - totals")));
  project.expect(0, "sphagnum run dam.yaml && sphagnum run dam.yaml --set cfl=0.1");
  const Files second = without(project.contents("out/dam"), "previous");
  const std::string branch = "sphagnum run dam.yaml --set duration=0.03 --resume ";
  CHECK_THAT(project.expect(2, branch + "out/dam/previous"), says("would drop the run"));
  project.expect(0, "mv out/dam/previous first && " + branch + "first");
  CHECK(project.contents("out/dam/previous") == second);
  CHECK(project.frames() == 1);
  CHECK_THAT(project.expect(0, branch + "first"), says("moved the earlier run"));
}

TEST_CASE("Changes that are accepted at the end of a finished run do not pass for its cause") {
  const Project project;
  project.write("dam.yaml", std::string(small_dam_break) + "  - checkpoint\n");
  project.expect(0, "sphagnum run dam.yaml");
  CHECK_THAT(project.expect(0, "sphagnum run dam.yaml --set cfl=0.1 --resume --accept-changes"),
             says("no step is left"));
  CHECK(project.report("out/dam/previous").at("parameters").at("cfl") == 0.2);
}

TEST_CASE("check --out leaves a run as it is, and what it writes is no result") {
  const Project project;
  project.expect(0, "sphagnum check dam.yaml --out out/dam && sphagnum check dam.yaml --out out/dam");
  CHECK(project.frames() == 1);
  CHECK(project.report().at("status") == "checked");
  project.expect(0, "sphagnum run dam.yaml");
  CHECK(!fs::exists(project / "out/dam/previous"));
  const Files finished = project.contents("out/dam");
  for (const std::string option : {"", "--overwrite"}) {
    CHECK_THAT(project.expect(0, "sphagnum check dam.yaml --set width=0.2 --out out/dam " + option),
               says("the first frame is in out/dam/check"));
    CHECK(without(project.contents("out/dam"), "check") == finished);
    CHECK(project.report("out/dam/check").at("groups").at("water").at("count") == 200);
  }
}

TEST_CASE("A host that only reads changes nothing in its folder, whether it resumes or not") {
  const Project project;
  project.write("dam.yaml", std::string(small_dam_break) + "  - checkpoint\n  - force: {of: tank}\n" +
                                "  - probe: {at: [0.05, 0.05]}\n");
  project.expect(0, "sphagnum run dam.yaml --set duration=0.015");
  const Files finished = project.contents("out/dam");
  const bool resumes = GENERATE(false, true);
  sphagnum::Simulation simulation(
      test_plugins(), project / "dam.yaml",
      {.output_folder = project / "out/dam", .resume = resumes ? std::optional(fs::path()) : std::nullopt});
  CHECK(simulation.read("water", "pressure").size() == 100);
  CHECK(simulation.force("tank").force[1] < 0);
  CHECK(simulation.time() == (resumes ? 0.015 : 0));
  const sphagnum::Snapshot before = simulation.snapshot();
  simulation.restore(before);
  CHECK(project.contents("out/dam") == finished);
  // Nor does it keep others out.
  CHECK_THAT(project.expect(0, "sphagnum run dam.yaml --set duration=0.015 --resume"), says("nothing to do"));

  simulation.advance_to(0.018);
  simulation.restore(before);
  simulation.run();
  CHECK(read_table(project / "out/dam/totals.csv").at("time") == std::vector<double>{0, 0.01, 0.02});
  CHECK(project.frames() == 3);
  CHECK(project.contents("out/dam/previous") == (resumes ? Files{} : finished));
}
