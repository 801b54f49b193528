// What a scene is warned of before it runs, and what `check` estimates.
#include <regex>

#include "models.hpp"

namespace {

/// A scene with water 0.2 m deep and 0.4 m wide. `walls` completes the group `tank`.
struct Basin {
  std::string walls = "fill: [tank: {min: 0, max: [0.4, DEEP 0.3]}]";
  std::string water = "fill: [box: {min: 0, max: [0.4, DEEP 0.2]}]";
  std::string more;
  std::string scheme = "wcsph: {sound_speed: 20}";
  std::string head = "gravity: [0, NEAR -9.81]";

  /// NEAR, MIDDLE and DEEP are places along the axis that only 3-D has.
  std::string warnings(int dimensions) const {
    std::string text = fmt::format(
        "dimensions: {}\nspacing: 0.01\nend_time: 1\n{}\ngroups:\n  water: {{kind: fluid, density: 1000, "
        "{}}}\n"
        "  tank: {{kind: wall, {}}}\n  {}\nstages: [density_diffusion, {}]\n",
        dimensions, head, water, walls, more, scheme);
    text = std::regex_replace(text, std::regex("DEEP"), dimensions == 3 ? "0.2," : "");
    text = std::regex_replace(text, std::regex("NEAR"), dimensions == 3 ? "0," : "");
    text = std::regex_replace(text, std::regex("MIDDLE"), dimensions == 3 ? "0.1," : "");
    LoggedScene scene;
    scene.folder.write("pipe.obj", as_obj(tube(0.1, 0.4)));
    scene.load(text);
    return scene.warnings;
  }
};

}  // namespace

TEST_CASE("Sound scenes get no warning") {
  const int dimensions = GENERATE(2, 3);
  const std::string pipe = "fill: [mesh: {file: pipe.obj, shell: outside}]";
  const std::string piped = "fill: [cylinder: {from: 0, to: [0.4, NEAR 0], radius: 0.1}]";
  const std::vector<Basin> scenes{
      {},
      // Full to the brim; a column and a drop above the rim; periodic; no gravity; tilted.
      {.walls = "fill: [tank: {min: 0, max: [0.4, DEEP 0.2]}]"},
      {.walls = "fill: [tank: {min: 0, max: [0.9, DEEP 0.15]}]"},
      {.water = "fill: [box: {min: [0.1, NEAR 0.35], max: [0.2, DEEP 0.45]}]",
       .scheme = "wcsph: {sound_speed: 25}"},
      {.head = "gravity: [1, NEAR -9.81]\nperiodic: {x: [0, 0.4]}"},
      {.head = ""},
      {.head = "gravity: [1, NEAR -9.81]"},
      {.walls = pipe, .water = piped, .head = "gravity: [1, NEAR 0]\nperiodic: {x: [0, 0.4]}"},
      // A thin body; a small ball; a wall on another lattice; openings.
      {.more =
           "raft: {kind: body, density: 500, fill: [box: {min: [0.1, NEAR 0.2], max: [0.3, DEEP 0.21]}]}"},
      {.more = "ball: {kind: wall, fill: [sphere: {center: [0.2, MIDDLE 0.1], radius: 0.015}]}"},
      {.walls = "fill: [tank: {min: [0.004, NEAR 0], max: [0.404, DEEP 0.3], open: [-x]}]",
       .more = "end: {kind: wall, fill: [box: {min: [-0.03, NEAR -0.03], max: [0, DEEP 0.3]}]}"},
      {.walls = "fill: [tank: {min: 0, max: [0.4, DEEP 0.3], open: [-x, +x]}]",
       .scheme = "wcsph: {sound_speed: 20}, inlet: {from: 0, to: [0, DEEP 0.2], direction: [1, NEAR 0], "
                 "velocity: [0.5, NEAR 0]}, "
                 "outlet: {level: 0.2, from: [0.4, NEAR 0], to: [0.4, DEEP 0.3], direction: [1, NEAR 0]}"}};
  for (std::size_t k = 0; k < scenes.size(); ++k) {
    const std::string warnings = scenes[k].warnings(dimensions);
    CAPTURE(dimensions, k, warnings);
    CHECK(warnings.empty());
  }
}

TEST_CASE("The scenes that come with the project get no warning") {
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(project_file("scenes"))) {
    if (path.extension() != ".yaml" || sphagnum::read_file(path).find("wcsph") == std::string::npos) continue;
    LoggedScene scene;
    scene.load_file(path);
    CAPTURE(scene.warnings);
    CHECK(scene.warnings.empty());
  }
}

TEST_CASE("A sound speed too low for the height or a speed is named, with a better one") {
  const int dimensions = GENERATE(2, 3);
  CHECK_THAT(Basin{.scheme = "wcsph: {sound_speed: 5}"}.warnings(dimensions),
             says("height of fluid of 0.2 m") && says("'sound_speed' to 14 "));
  CHECK_THAT(Basin{.water = "fill: [box: {min: [0.1, NEAR 1.9], max: [0.2, DEEP 2]}]"}.warnings(dimensions),
             says("height of fluid of 2 m"));
  CHECK_THAT(Basin{.water = Basin{}.water + ", initial: {velocity: [4, NEAR 3]}"}.warnings(dimensions),
             says("5 m/s of 'water'") && says("'sound_speed' to 50 "));
  CHECK_THAT(Basin{.walls = Basin{}.walls + ", motion: {translation: [1 - cos(4 * t), NEAR 0]}"}.warnings(
                 dimensions),
             says("4 m/s of 'tank'"));
}

TEST_CASE("A wall thinner than the support is named, at any slant") {
  const int dimensions = GENERATE(2, 3);
  CHECK_THAT(Basin{.walls = "fill: [tank: {min: 0, max: [0.4, DEEP 0.3], layers: 2}]"}.warnings(dimensions),
             says("'tank' is about 0.02 m thick") && says("3 layers") && !says("gap"));
  for (const char* top : {"0.21", "0.25", "0.3"}) {
    CHECK_THAT(
        Basin{.walls = fmt::format("fill: [tank: {{min: 0, max: [0.4, DEEP {}], layers: 1}}]", top)}.warnings(
            dimensions),
        says("'tank' is about 0.01 m thick"));
  }
  CHECK_THAT(Basin{.more = "baffle: {kind: wall, fill: [box: {min: [0.2, NEAR 0], max: [0.21, DEEP 0.2]}]}"}
                 .warnings(dimensions),
             says("'baffle' is about 0.01 m thick at (0.205, ") && !says("'tank'"));
  CHECK_THAT((Basin{.walls = "fill: [tank: {min: 0, max: [0.1, MIDDLE 0.1], layers: 2}]",
                    .water = "fill: [box: {min: 0, max: [0.1, MIDDLE 0.05]}]"}
                  .warnings(dimensions)),
             says("thinner"));
  const auto pipe = [&](int layers) {
    return Basin{
        .walls = fmt::format(
            "fill: [mesh: {{file: pipe.obj, shell: outside, layers: {}, rotate: {{z: 0.6}}}}]", layers),
        .water = "fill: [sphere: {center: [0.2, NEAR 0.05], radius: 0.02}]",
        .head = ""}
        .warnings(dimensions);
  };
  CHECK_THAT(pipe(2), says("thinner"));
  CHECK_THAT(pipe(3), !says("thinner"));
}

TEST_CASE("A gap in the walls is named with its place") {
  const int dimensions = GENERATE(2, 3);
  const auto cut = [&](const std::string& box) {
    return Basin{.walls = Basin{}.walls + ", cut: [box: " + box + "]"}.warnings(dimensions);
  };
  CHECK_THAT(cut("{min: [0.2, NEAR -0.1], max: [0.21, DEEP 0]}"), says("gap in the walls near (0.205, "));
  CHECK_THAT(cut("{min: [0.4, NEAR 0.1], max: [0.5, DEEP 0.12]}"), says("near (0.435, ") && says(", 0.105)"));
  CHECK_THAT(cut("{min: [0.4, NEAR 0.1], max: [0.5, DEEP 1]}"), says("gap"));
  CHECK_THAT(Basin{.walls = "fill: [tank: {min: 0, max: [0.9, DEEP 0.3], open: [+x]}]"}.warnings(dimensions),
             says("near (0.905, "));
}

TEST_CASE("`check` estimates disk and time, and writes only the first frame, and only if asked") {
  const TemporaryFolder folder;
  const std::string scene =
      project_file("scenes/dam_break_2d.yaml").string() + " --set across=8 --device cpu";
  const Outcome plain = shell(folder.path(), "sphagnum check " + scene);
  CHECK(plain.status == 0);
  CHECK_THAT(plain.output, says("Run time: about ") && !says("warning"));
  CHECK(std::filesystem::is_empty(folder.path()));

  CHECK(shell(folder.path(), "sphagnum check --out look " + scene).status == 0);
  CHECK(std::filesystem::exists(folder / "look/water/water_000000.vtp"));
  CHECK(!std::filesystem::exists(folder / "look/water/water_000001.vtp"));

  REQUIRE(shell(folder.path(), "sphagnum run --out all " + scene).status == 0);
  double megabytes = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / "all"))
    megabytes += entry.is_regular_file() ? static_cast<double>(entry.file_size()) / 1e6 : 0;
  const std::string label = "Disk: about ";
  CHECK(std::stod(plain.output.substr(plain.output.find(label) + label.size())) ==
        Approx(megabytes).epsilon(0.1));
}
