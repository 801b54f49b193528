#include <fmt/format.h>

#include <sphagnum/internal/launching.hpp>

#include "project.hpp"

namespace {

/// The launch sizes that a new device finds in a cache folder.
sphagnum::LaunchSizes sizes_from(const fs::path& cache) {
  const char* variable = std::getenv("XDG_CACHE_HOME");
  const std::string before = variable != nullptr ? variable : "";
  const char* choice = std::getenv("SPHAGNUM_TEST_DEVICE");
  const sphagnum::Device device(choice != nullptr ? choice : "");
  setenv("XDG_CACHE_HOME", cache.c_str(), 1);
  const sphagnum::LaunchSizes sizes = sphagnum::launch_sizes(device);
  if (variable != nullptr) {
    setenv("XDG_CACHE_HOME", before.c_str(), 1);
  } else {
    unsetenv("XDG_CACHE_HOME");
  }
  return sizes;
}

}  // namespace

TEST_CASE("bench runs its cases from any folder, and leaves nothing behind") {
  const Project project;
  fs::create_directory(project / "scratch");
  const std::string printed = project.expect(0,
                                             "TMPDIR=$PWD/scratch sphagnum bench dam_break_2d wave_flume "
                                             "floating_hull cylinder_channel river --steps 3");
  for (const char* name :
       {"dam_break_2d: 1800 fluid", "wave_flume:", "floating_hull:", "dp=0.005:", "river:"})
    CHECK_THAT(printed, says(name));
  CHECK_THAT(printed, says("3 steps to t = ") && says("launches a step"));
  project.expect(130, "TMPDIR=$PWD/scratch timeout --foreground --preserve-status -s INT 3 sphagnum bench");
  CHECK(project.contents(".").size() == 1);
  CHECK_THAT(project.expect(2, "sphagnum bench dam_break_2d --set dp=1"),
             says("the case dam_break_2d: scenes/bench/dam_break_2d.yaml") && says("'dp'"));
  CHECK_THAT(project.expect(2, "sphagnum bench rivr"), says("no case 'rivr'") && says("'river'"));
}

TEST_CASE("A case keeps the settings that --set does not name") {
  const Project project;
  const std::string line = "sphagnum bench dam_break_3d --steps 0 --set duration=0.1";
  CHECK_THAT(project.expect(0, line), says("dam_break_3d dp=0.01 duration=0.1: 80400 fluid"));
  CHECK_THAT(project.expect(0, line + " --set dp=0.02"), says("dam_break_3d duration=0.1 dp=0.02: "));
}

TEST_CASE("bench without a case applies its options to the 3-D dam break") {
  CHECK_THAT(Project().expect(0, "sphagnum bench --device cpu --set dp=0.04 --steps 2"),
             says("dam_break_3d dp=0.04") && says("2 steps") && says("the plain cell walk"));
}

TEST_CASE("Tuned launch sizes are kept for the device, and a damaged cache is passed over") {
  const Project project;
  const std::string with_cache =
      "POCL_CACHE_DIR=${XDG_CACHE_HOME:-$HOME/.cache}/pocl/kcache XDG_CACHE_HOME=$PWD/cache ";
  const std::string device = " --device \"$SPHAGNUM_TEST_DEVICE\"";
  const std::string printed = project.expect(0, with_cache + "sphagnum bench --tune" + device);
  const fs::path file = *fs::directory_iterator(project / "cache/sphagnum");
  CHECK_THAT(printed, says("sort_groups") && says(file.filename()));

  nlohmann::json cache = nlohmann::json::parse(read_file(file));
  cache.at("sort_groups") = 16;
  const std::string whole = cache.dump();
  project.write(file, whole);
  CHECK(sizes_from(project / "cache").sort_groups == 16);
  project.expect(0, with_cache + "sphagnum run dam.yaml --out tuned" + device);

  cache.at("gather_words") = 0;
  for (const std::string& damaged : {whole.substr(0, whole.size() / 2), cache.dump(), std::string(),
                                     std::string("[1]"), std::string(300, '\xff')}) {
    project.write(file, damaged);
    CHECK(sizes_from(project / "cache") == sphagnum::default_launch_sizes(test_device()));
  }
  CHECK_THAT(project.expect(0, with_cache + "sphagnum bench dam_break_2d --steps 1" + device),
             says("is damaged"));
  project.expect(0, with_cache + "sphagnum run dam.yaml --out usual" + device);
  project.expect(0, "diff -r --exclude run.json tuned usual");
}
