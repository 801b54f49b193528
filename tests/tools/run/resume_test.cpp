// A resumed run against one that was left alone.
#include <fmt/format.h>

#include <random>

#include "project.hpp"
#include "support/numbers.hpp"

namespace {

/// With a scene that has an inlet, a floating body and a plugin's field as `flume.yaml`.
class Flume : public Project {
 public:
  Flume() {
    for (const char* name : {"flume.yaml", "dye.yaml"})
      fs::copy(project_file("tests/formats") / name, *this / name);
  }

  std::string run(const std::string& options, int status = 0) const {
    return expect(status, "sphagnum run flume.yaml --quiet --device \"$SPHAGNUM_TEST_DEVICE\" " + options);
  }
  /// Frames, series and tables, by name.
  std::map<std::string, std::string> files(const fs::path& folder) const {
    std::map<std::string, std::string> contents;
    for (const fs::path& file : fs::recursive_directory_iterator(*this / folder)) {
      if (fs::is_regular_file(file) && file.extension() != ".h5" && file.filename() != "run.json" &&
          !file.filename().string().starts_with('.'))
        contents[file.lexically_relative(*this / folder)] = read_file(file);
    }
    return contents;
  }
  void check_same_files(const fs::path& folder, const fs::path& other) const {
    const auto expected = files(other);
    auto actual = files(folder);
    CHECK(expected.size() > 10);
    std::erase_if(actual, [&](const auto& file) {
      return expected.contains(file.first) && expected.at(file.first) == file.second;
    });
    for (const auto& file : actual) FAIL_CHECK(file.first << " differs");
    CHECK(files(folder).size() == expected.size());
    for (const char* key : {"status", "steps", "list_builds", "rate_evaluations", "groups"})
      CHECK(report(folder).at(key) == report(other).at(key));
  }
  /// The oldest first.
  std::vector<fs::path> checkpoints(const fs::path& folder) const {
    std::vector<fs::path> found(fs::directory_iterator(*this / folder / "checkpoints"), {});
    std::ranges::sort(found);
    return found;
  }
  void replace(const std::string& file, const std::string& old_text, const std::string& new_text) const {
    std::string text = read_file(*this / file);
    write(file, text.replace(text.find(old_text), old_text.size(), new_text));
  }
};

std::size_t count_of(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace

TEST_CASE("A run that is stopped and resumed ends in the files of one that was left alone") {
  const Flume flume;
  flume.run("--out alone");
  CHECK(flume.checkpoints("alone").size() == 2);
  for (const int step : {0, 1, 37, 100}) flume.run(fmt::format("--out stopped --resume --steps {}", step));
  CHECK_THAT(flume.run("--out stopped", 2), says("unfinished run") && says("--resume"));
  flume.run("--out stopped --resume");
  flume.check_same_files("stopped", "alone");
  // A batch script may pass --resume once too often, and a finished run may be repeated.
  flume.run("--out stopped --resume");
  flume.check_same_files("stopped", "alone");
  flume.run("--out stopped");

  flume.replace("flume.yaml", "  - checkpoint: {every: saves}\n", "");
  flume.run("--out unsaved --steps 5");
  CHECK(!fs::exists(flume / "unsaved/checkpoints"));
  flume.run("--out unsaved --time-limit 0 --overwrite");
  CHECK(flume.report("unsaved").at("status") == "interrupted");
  CHECK(flume.checkpoints("unsaved").size() == 1);
  flume.run("--out unsaved --resume");
  flume.check_same_files("unsaved", "alone");
}

TEST_CASE("Tables, probes and checkpoints change no bit of a flow with openings and a body") {
  const Flume flume;
  const std::string options = "--set duration=0.2 --set frames=0.1 --set saves=0.0013 --out ";
  flume.replace("flume.yaml", "every: frames / 3", "every: 0.0007");
  flume.replace("flume.yaml", "[dye], every: frames", "[dye], every: 0.0011");
  flume.run(options + "watched");
  for (const char* stage : {"- totals", "- probe", "- checkpoint"}) flume.replace("flume.yaml", stage, "#");
  flume.run(options + "alone");
  CHECK(flume.report("alone").at("list_builds") > 10);
  for (const char* group : {"water", "raft"})
    CHECK(flume.contents(fs::path("watched") / group) == flume.contents(fs::path("alone") / group));
  CHECK(flume.contents("alone/water").size() == 3);
}

TEST_CASE("A run that is killed at random moments ends in the files of one that was left alone") {
  // SPHAGNUM_TEST_KILLS=50 is the long version.
  const char* wanted = std::getenv("SPHAGNUM_TEST_KILLS");
  const int kills = wanted != nullptr ? std::stoi(wanted) : 4;
  const Flume flume;
  const std::string options = fmt::format("--resume --set duration={} --set saves=0.004", 0.06 * kills);
  flume.run(options + " --out alone");
  const double life = flume.report("alone").at("step_seconds").get<double>() / kills;
  std::mt19937 random(8);
  for (int kill = 0; kill < kills; ++kill) {
    // The clock starts once it steps, since loading may take longer than the run.
    const Outcome outcome =
        shell(flume.path(), fmt::format("rm -f killed/run.json; sphagnum run flume.yaml --quiet --device "
                                        "\"$SPHAGNUM_TEST_DEVICE\" --out killed {} & run=$!;"
                                        "while kill -0 $run && [ ! -e killed/run.json ]; do sleep 0.01; "
                                        "done; sleep {:.4f}; kill -KILL $run; wait $run",
                                        options, random_numbers(random, 1, 0, life)[0]));
    CAPTURE(outcome.output);
    REQUIRE((outcome.status == 137 || outcome.status == 0));
    for (const auto& [name, text] : flume.files("killed")) {
      if (name.ends_with(".pvd")) CHECK(text.ends_with("</VTKFile>\n"));
      if (name.ends_with(".csv")) CHECK(text.ends_with("\n"));
    }
  }
  flume.run(options + " --out killed");
  // A run that was killed before its first checkpoint has been moved there.
  fs::remove_all(flume / "killed/previous");
  flume.check_same_files("killed", "alone");
}

TEST_CASE("Resuming keeps the frames before its checkpoint, and drops those after it") {
  const Flume flume;
  const auto listed = [&] { return count_of(read_file(flume / "out/water.pvd"), "<DataSet"); };
  flume.run("--out out --set duration=0.05");
  fs::copy(flume.checkpoints("out").back(), flume / "five.h5");
  CHECK_THAT(flume.run("--out out --set duration=0.1 --resume"), says("end_time was 0.05, and is 0.1"));
  CHECK(listed() == 11);
  CHECK_THAT(flume.run("--out out --set duration=0.08 --resume", 2), says("after the scene's end"));
  flume.run("--out out --set duration=0.08 --resume five.h5 --overwrite");
  CHECK(listed() == 9);
  flume.run("--out alone --set duration=0.08");
  flume.check_same_files("out", "alone");

  CHECK_THAT(flume.run("--out elsewhere --set duration=0.08 --resume five.h5"), says("starts anew"));
  CHECK(count_of(read_file(flume / "elsewhere/water.pvd"), "<DataSet") == 3);
  CHECK(read_file(flume / "elsewhere/water/water_000008.vtp") ==
        read_file(flume / "alone/water/water_000008.vtp"));
}

TEST_CASE("A damaged checkpoint gives way to the one before it") {
  const Flume flume;
  flume.run("--out alone");
  flume.run("--out whole --steps 100");
  const std::string whole = read_file(flume.checkpoints("whole").back());
  std::string zeroed = whole;
  std::fill_n(zeroed.begin() + std::ssize(whole) / 2, 4096, '\0');
  std::string flipped = whole;
  flipped[whole.size() - 100] ^= 1;
  for (const std::string& damaged : {whole.substr(0, whole.size() / 2), zeroed, flipped}) {
    fs::remove_all(flume / "out");
    fs::copy(flume / "whole", flume / "out", fs::copy_options::recursive);
    flume.write(flume.checkpoints("out").back(), damaged);
    CHECK_THAT(flume.run("--out out --resume"), says("is damaged; falling back") && !says("HDF5"));
    flume.check_same_files("out", "alone");
  }
  CHECK_THAT(flume.run("--out out --resume flume.yaml", 2), says("no whole checkpoint"));
  CHECK_THAT(flume.run("--out out --resume missing.h5", 2), says("no such checkpoint"));
}

TEST_CASE("A changed scene is refused with what differs, unless that is safe, and nothing is lost") {
  const Flume flume;
  flume.run("--out out --steps 60");
  const auto before = flume.files("out");
  CHECK_THAT(flume.run("--out out --resume --set alpha=0.1", 2),
             says("artificial_viscosity.alpha was 0.02, and is 0.1"));
  CHECK_THAT(flume.run("--out out --resume --accept-changes --set length=0.3", 2), says("groups.water.fill"));
  flume.replace("dye.yaml", "2 * diff", "3 * diff");
  CHECK_THAT(flume.run("--out out --resume", 2), says("plugins.dye.pair was"));
  flume.replace("dye.yaml", "3 * diff", "2 * diff");
  flume.replace("out/raft.csv", "time", "Time");
  CHECK_THAT(flume.run("--out out --resume", 2), says("raft.csv") && says("put that back"));
  flume.replace("out/raft.csv", "Time", "time");
  CHECK((flume.files("out") == before));

  flume.replace("flume.yaml", "spacing: 0.01", "spacing: 1 / 100  # the same");
  CHECK(flume.run("--out out --resume --steps 70").empty());
  flume.replace("flume.yaml", "  - vtk:", "  - totals: {name: more}\n  - vtk:");
  CHECK_THAT(flume.run("--out out --resume --steps 80 --set frames=0.02"),
             says("vtk.every was 0.01, and is 0.02"));
  CHECK(read_table(flume / "out/more.csv").at("time").size() == 1);
}

TEST_CASE("The checkpoint and the baseline of format 1 open, with the kernels of a CPU and of a GPU") {
  const Flume flume;
  const std::string formats = project_file("tests/formats");
  flume.run("--out fresh");
  for (const char* form : {"vector", "scalar"}) {
    flume.run(fmt::format("--out {0} --form {0} --resume '{1}/flume_1.h5'", form, formats));
    for (const auto& [table, column, tolerance] :
         {std::tuple{"raft", "center_y", 1e-5}, {"inlet", "count_in", 0}, {"dye", "dye", 1e-3}}) {
      const auto last = [&](const fs::path& folder, const std::string& name, const char* of) {
        return read_table(flume / folder / (name + ".csv")).at(of).back();
      };
      CHECK(last(form, table, column) == Approx(last("fresh", table, column)).margin(tolerance));
    }
  }
  flume.expect(0, "sphagnum test '" + formats + "/flume.yaml'");
}

TEST_CASE("A second run on one folder is refused") {
  const Project project;
  CHECK_THAT(
      project.expect(2,
                     "sphagnum run dam.yaml --set duration=100 --quiet & run=$!;"
                     "while kill -0 $run && [ ! -e out/dam/water.pvd ]; do sleep 0.02; done;"
                     "sphagnum run dam.yaml --overwrite; status=$?; kill $run; wait $run; exit $status"),
      says("another run is writing"));
  CHECK(project.report().at("status") == "interrupted");
  CHECK(!fs::is_empty(project / "out/dam/checkpoints"));
}

TEST_CASE("Running out of room gives status 1 and the cause, and leaves whole files") {
  const Project project;
  // The limit is on each file, in blocks of 512 bytes, and must leave room for the driver's cache.
  project.write("table.yaml", std::string(small_dam_break) +
                                  "  - probe: {at: [0, 0.01], to: [0.1, 0.01], count: 500, fields: "
                                  "[position, pressure], every: step}\n");
  project.write("frame.yaml", small_dam_break);
  std::string saved = small_dam_break;
  project.write("saved.yaml", saved.erase(saved.find("  - vtk")) + "  - vtk: {fields: id}\n  - checkpoint\n");
  const auto [scene, width] =
      GENERATE(std::pair("table", 0.1), std::pair("frame", 30.0), std::pair("saved", 30.0));
  CHECK_THAT(project.expect(1, fmt::format("ulimit -f 4000; sphagnum run {}.yaml --out out --set width={}",
                                           scene, width)),
             says("cannot write") && says("File too large"));
  CHECK(project.report("out").at("status") == "failed");
  CHECK(read_file(project / "out/water.pvd").ends_with("</VTKFile>\n"));
  CHECK((!fs::exists(project / "out/checkpoints") || fs::is_empty(project / "out/checkpoints")));
  if (scene != std::string("table")) return;
  const auto table = read_table(project / "out/probe.csv");
  CHECK(table.at("time").size() > 10);
  CHECK(read_file(project / "out/probe.csv").ends_with("\n"));
}

TEST_CASE("A wave maker may join a settled run, and a change that cannot go on loses nothing") {
  const Project project;
  std::string scene = small_dam_break;
  scene.insert(scene.find("stages:"),
               "  paddle: {kind: wall, fill: [box: {min: [0.15, 0], max: [0.18, 0.15]}]}\n");
  project.write("dam.yaml", scene + "  - checkpoint\n");
  project.expect(0, "sphagnum run dam.yaml --quiet && cp -r out before");
  const std::string resume = "sphagnum run dam.yaml --quiet --resume --accept-changes --set duration=0.04";
  std::string jumping = scene;
  project.write("dam.yaml",
                jumping.insert(jumping.find("}\nstages:"), ", motion: {translation: [t / 4, 0]}") +
                    "  - force: {of: paddle}\n");
  CHECK_THAT(project.expect(2, resume), says("0.005 m from there"));
  project.write("dam.yaml", scene + "  - outlet: {from: [0.2, 0], to: [0.2, 0.05], direction: [1, 0]}\n");
  CHECK_THAT(project.expect(2, resume), says("an opening is new"));
  project.expect(0, "diff -r before out");

  project.write("dam.yaml",
                scene + "  - wave_maker: {paddle: paddle, height: 0.01, period: 0.5, direction: [-1, 0]}\n");
  project.expect(0, resume);
  CHECK(read_table(project / "out/dam/totals.csv").at("time").size() == 5);
}
