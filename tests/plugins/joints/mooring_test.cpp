// Lines against the catenary, against MoorDyn's record, and the reading of its files.
#include "dry_scene.hpp"

using namespace sphagnum;

namespace {

constexpr const char* frame = "frame: {kind: wall, fill: [box: {min: [0, 1], max: [0.1, 1.1]}]}";

/// The file of the validation, with one text replaced.
std::string moordyn_file(const std::string& old_text = "", const std::string& new_text = "") {
  std::string text = read_file(project_file("scenes/validation/driven_line.txt"));
  REQUIRE(text.find(old_text) != std::string::npos);
  return text.replace(text.find(old_text), old_text.size(), new_text);
}

Simulation load_driven(LoggedScene& scene, const std::string& file) {
  scene.folder.write("driven_line.txt", file);
  return scene.load_file(
      scene.folder.write("scene.yaml", read_file(project_file("scenes/validation/driven_line.yaml"))));
}

}  // namespace

TEST_CASE("a chain that lies partly on the bed starts and stays in its catenary") {
  // With a horizontal force H and a weight w for each metre, a = H / w. The fairlead is 1 m above the bed.
  const double a = GENERATE(0.3, 2.0);
  const double weight = (5 - 1000 * std::numbers::pi * 0.02 * 0.02) * gravity;
  const double hanging = std::sqrt(1 + 2 * a);
  const double span = 3 - hanging + a * std::asinh(hanging / a);
  const WrittenRun run(dry_scene(
      2, 0.2, {frame},
      {fmt::format("mooring: {{of: frame, at: [0, 1], anchor: [{}, 0], length: 3, mass_per_length: 5, "
                   "diameter: 0.04, axial_stiffness: 1e6, water: {{density: 1000, level: 2}}}}",
                   -span)}));
  for (const double tension : run.column("mooring", "tension"))
    CHECK(tension == Approx(weight * (a + 1)).epsilon(0.01));
  CHECK(run.last("mooring", "force_x") == Approx(-weight * a).epsilon(0.01));
  CHECK(run.last("mooring", "force_y") == Approx(-weight * hanging).epsilon(0.01));
  CHECK(run.last("mooring", "anchor_tension") == Approx(weight * a).epsilon(0.01));
}

TEST_CASE("a block bounces on a light line as on a spring") {
  const WrittenRun run(dry_scene(
      2, 0.3, {"block: {kind: body, mass: 10, fill: [box: {min: [-0.04, -0.04], max: [0.04, 0.04]}]}"},
      {"mooring: {of: block, at: [0, 0], anchor: [0, 2], length: 2, mass_per_length: 0.005, "
       "diameter: 0, axial_stiffness: 8000, segments: 10}",
       "totals: {of: block, every: 0.005}"}));
  Numbers exact = run.column("totals", "time");
  for (double& time : exact) time = gravity / 400 * (std::cos(20 * time) - 1);
  CHECK(largest_difference(run.column("totals", "center_y"), exact) < 0.01 * gravity / 400);
}

TEST_CASE("a driven line has the tensions that MoorDyn finds from the same file") {
  LoggedScene scene;
  load_driven(scene, moordyn_file()).advance_to(16);
  CHECK(scene.warnings.empty());
  const Numbers ours = read_table(scene.folder / "out/mooring.csv").at("tension");
  Numbers theirs = read_table(project_file("tools/validation/line_by_moordyn.csv")).at("tension");
  theirs.resize(161);
  CHECK(ours.front() == Approx(theirs.front()).epsilon(0.02));
  CHECK(std::ranges::max(ours) > 1.5 * ours.front());
  CHECK(std::ranges::max(ours) == Approx(std::ranges::max(theirs)).epsilon(0.05));
}

TEST_CASE("a file of MoorDyn's version 1, as Windows saves it, gives the same line") {
  const auto tension = [](const std::string& file) {
    LoggedScene scene;
    return load_driven(scene, file).latest_row("mooring").at(1).second;
  };
  CHECK(tension("\xEF\xBB\xBF--- LINE DICTIONARY ---\r\nLineType Diam MassDenInAir EA BA Can Cat Cdn Cdt\r\n"
                "chain 0.09 50 2.5D8 -0.8 1 0.5 1.4 0.2\r\nwire\t0.05 9 1.2e8 -0.8 1 0 1.2 0.01\r\n"
                "--- NODE PROPERTIES ---\r\nNode Type X Y Z M V FX FY FZ CdA CA\r\n1 Fix -243 0 -50 0 0 0 0 "
                "0 0 0\r\n"
                "2 Connect -38 0 -20 200 1.5 0 0 0 1 0.5\r\n3 Vessel 0 0 -5 0 0 0 0 0 0 0\r\n"
                "--- LINE PROPERTIES ---\r\nLine LineType UnstrLen NumSegs NodeAnch NodeFair Flags\r\n"
                "1 chain 210 40 1 2 -\r\n2 wire 40 10 2 3 -\r\n--- SOLVER OPTIONS ---\r\n50 WtrDpth - the "
                "depth\r\n") == tension(moordyn_file()));
}

TEST_CASE("what a file of MoorDyn has and the lines lack is named") {
  LoggedScene scene;
  const auto refuse = [&](const std::string& old_text, const std::string& new_text,
                          const std::string& cause) {
    std::string file = moordyn_file(old_text, new_text);
    const std::string place = take_mark(file, (scene.folder / "driven_line.txt").string());
    check_input_error([&] { load_driven(scene, file); }, place, cause);
  };
  refuse("Coupled", "§Body1", "'Body1' is not supported");
  refuse("2.5e8", "§stiffness.txt", "only a constant EA");
  refuse("1   chain", "1   §chian", "'chain'");
  refuse("-0.8      0        1.2", "§-0,8 0 1.2", "is no number");
  refuse("0.0002  dtM", "--- BODIES ---\n§1 coupled 0 0 0", "'bodies' is not supported");
  load_driven(scene, moordyn_file("-0.8      0        1.2  1.0  0.01  0.0", "-0.8 500 1.2 1.0 0.01 0.0"));
  CHECK_THAT(scene.warnings, says("driven_line.txt:6:") && says("EI is not supported"));
}

TEST_CASE("a line that cannot reach its anchor is refused, and one far from its solid is warned of") {
  const auto scene_with = [](const std::string& keys) {
    return dry_scene(2, 1, {frame},
                     {"mooring: {" + keys +
                      ", anchor: [-3, 0], mass_per_length: 1, diameter: 0.01, axial_stiffness: 1e4}"});
  };
  check_refusal(scene_with("of: frame, at: [0, 1], length: §1"), {}, "cannot reach");
  check_refusal(scene_with("of: §fram, at: [0, 1], length: 4"), {}, "'frame'");
  LoggedScene scene;
  scene.load(scene_with("of: frame, at: [0, 2], length: 3.3"));
  CHECK_THAT(scene.warnings, says("(0, 2) lies 0.91 m from 'frame'") && says("starts stretched by 9.3 %"));
}
