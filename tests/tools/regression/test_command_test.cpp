// `sphagnum test`, as a user calls it.
#include <fmt/format.h>

#include "support/scenes.hpp"

namespace {

namespace fs = std::filesystem;

/// Four stones fall freely for 10 steps. `initial`, `stages` and `test` go into those keys.
struct Fall {
  std::string initial = "tag: x";
  std::string stages = "totals: {name: totals, every: 0.02}";
  std::string test;
  std::string fill = "box: {min: [0, 0], max: [0.4, 0.1]}";

  std::string text() const {
    return fmt::format(R"(parameters: {{g: 10, start: 0, level: 1}}
dimensions: 2
spacing: 0.1
gravity: [0, -g]
start_time: start
end_time: start + 0.1
groups:
  stones: {{kind: points, fill: [{}], initial: {{{}}}}}
stages: [integrate: {{time_step: 0.01}}, {}]
test: {{{}}}
)",
                       fill, initial, stages, test);
  }
};

class Workshop {
 public:
  /// Records the baseline of `fall.yaml`.
  explicit Workshop(const Fall& scene = {}) { REQUIRE(test(scene, "--update").status == 0); }

  Outcome run(const std::string& line) const {
    Outcome outcome = shell(folder.path(), line);
    UNSCOPED_INFO(line << "\n" << outcome.output);
    return outcome;
  }
  Outcome test(const Fall& scene, const std::string& options = "") const {
    folder.write("fall.yaml", scene.text());
    return run("sphagnum test fall.yaml --device \"$SPHAGNUM_TEST_DEVICE\" " + options);
  }

  TemporaryFolder folder;
};

void check_outcome(const Outcome& outcome, int status, const std::string& message) {
  CAPTURE(outcome.output);
  CHECK(outcome.status == status);
  CHECK_THAT(outcome.output, says(message));
}

}  // namespace

TEST_CASE("A scene passes its own baseline, and fails at the first time, field and particle that differ") {
  const Fall scene{.stages = GENERATE("vtk: {every: 0.05}", "totals: {name: totals}")};
  const Workshop shop(scene);
  check_outcome(shop.test(scene), 0, "identical");
  CHECK(!fs::exists(shop.folder / "out"));
  shop.folder.write("out/fall/stones.pvd", "mine");

  Fall changed = scene;
  changed.initial = "tag: \"x + (abs(x - 0.25) < 0.01)\"";
  check_outcome(shop.test(changed), 1,
                "at t = 0 s, stones: 'tag' of particle 2 at (0.25, 0.05) is 1.25, but 0.25 in the baseline");
  CHECK_THAT(sphagnum::read_file(shop.folder / "out/fall.differences.vtp"),
             says("tag_difference") && !says("AppendedData"));
  check_outcome(shop.test(scene, "--set g=10.1"), 1, "'acceleration' of particle 0");

  CHECK(shop.test(scene).status == 0);
  CHECK(!fs::exists(shop.folder / "out/fall.differences.vtp"));
  CHECK(sphagnum::read_file(shop.folder / "out/fall/stones.pvd") == "mine");
}

TEST_CASE("Other counts, fields, tables and times fail") {
  const Workshop shop;
  check_outcome(shop.test({.fill = "box: {min: [0, 0], max: [0.3, 0.1]}"}), 1,
                "particle 3 at (0.35, 0.05) is missing");
  check_outcome(shop.test({.initial = ""}), 1, "the baseline's field 'tag' is missing");
  check_outcome(shop.test({.initial = "tag: x, extra: 1"}), 1, "the field 'extra' is not in the baseline");
  check_outcome(shop.test({.stages = "vtk"}), 1, "the baseline's table 'totals' is missing");
  check_outcome(shop.test({.stages = "totals: {name: totals, every: 0.03}"}), 1,
                "row 2 has the 'time' 0.03 s");
  check_outcome(shop.test({}, "--set start=0.001"), 1, "frame 0 has the 'time' 0.001 s, but 0 s");
  check_outcome(shop.test({.test = "steps: 4"}), 1, "there are 3 rows, but 6 in the baseline");
  check_outcome(shop.test({.test = "steps: 9"}), 1, "of particle 0");
}

TEST_CASE("A group may be empty") {
  const Workshop shop({.stages = "vtk, totals", .fill = ""});
  check_outcome(shop.test({.stages = "vtk, totals", .fill = ""}), 0, "identical");
  check_outcome(shop.test({.stages = "vtk, totals"}), 1, "the count is 4, and 0 in the baseline");
  check_outcome(shop.test({.stages = "vtk, totals", .test = "hausdorff: 1"}), 1, "is inf");
}

TEST_CASE("One row may come a step late, as it does if a step ends within rounding of its time") {
  const Workshop shop({.stages = "totals: {name: totals, every: 0.05999999}"});
  CHECK(shop.test({.stages = "totals: {name: totals, every: 0.06000001}"}).status == 0);
  check_outcome(shop.test({.stages = "totals: {name: totals, every: 0.07000001}"}), 1,
                "row 2 has the 'time'");
}

TEST_CASE("What is not finite agrees only with its like") {
  // A grid has NaN where there are no particles, and a distance is infinite where neighbours run out.
  const std::string stages =
      "nearest: {in: stones, k: 4, distance: gap}, "
      "grid: {name: mesh, min: [0.05, 0.05], max: [0.85, 0.05], spacing: 0.2, fields: [tag], radius: 0.15 * "
      "level}";
  const Fall scene{.initial = "tag: 1", .stages = stages, .test = "steps: 0, tolerance: {default: 1e30}"};
  const Workshop shop(scene);
  check_outcome(shop.test(scene), 0, "identical");
  Fall longer = scene;
  longer.fill = "box: {min: [0, 0], max: [0.7, 0.1]}";
  check_outcome(shop.test(longer), 1, "but nan in the baseline");
  check_outcome(shop.test({.initial = "tag: 2", .stages = stages, .test = "steps: 0"}), 1,
                "mesh: 'tag' of node 0 at (0.05, 0.05) is 2, but 1");
}

TEST_CASE("Tolerances go by field, and the most specific counts") {
  const Workshop shop({.initial = "tag: 100"});
  const auto with = [&](const std::string& tolerance) {
    return shop.test({.initial = "tag: 101", .test = "tolerance: {" + tolerance + "}"});
  };
  CHECK(with("tag: 1.1 * level").status == 0);
  CHECK(with("tag: 0.9").status == 1);
  CHECK(with("tag: {relative: 0.011}").status == 0);
  CHECK(with("default: {absolute: 0.5, relative: 0.006}, center: 0, totals.max_x: 0").status == 0);
  CHECK(with("default: 5, tag: 5, stones.tag: 0.9").status == 1);
  check_outcome(with("tga: 2"), 2, "fall.yaml:10:20: the scene writes no field or column 'tga'");
}

TEST_CASE("Fields that are all rounding pass in another precision") {
  const TemporaryFolder folder;
  const std::string scene = R"(
dimensions: 2
spacing: 0.01
end_time: 0.02
periodic: {x: [0, 0.1], y: [0, 0.1]}
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.1, 0.1]}], initial: {velocity: [0.3, 0]}}
stages: [wcsph: {sound_speed: 10, background_pressure: 1000}, totals: {name: totals, every: 0.005}]
)";
  folder.write("drift.yaml", scene + "precision: double");
  REQUIRE(shell(folder.path(), "sphagnum test --update drift.yaml").status == 0);
  folder.write("drift.yaml", scene);
  check_outcome(shell(folder.path(), "sphagnum test drift.yaml"), 0, "of its tolerance");
}

TEST_CASE("The Hausdorff distance ignores ids, and looks both ways") {
  const std::string left = "box: {min: [0, 0], max: [0.2, 0.1]}";
  const std::string right = "box: {min: [0.2, 0], max: [0.4, 0.1]}";
  const Workshop shop({.stages = "vtk"});
  CHECK(shop.test({.stages = "vtk", .fill = right + ", " + left}).status == 1);
  CHECK(shop.test({.stages = "vtk", .test = "hausdorff: true", .fill = right + ", " + left}).status == 0);
  CHECK(shop.test({.stages = "vtk", .test = "hausdorff: 0.21", .fill = left}).status == 0);
  check_outcome(shop.test({.stages = "vtk", .test = "hausdorff: 0.19", .fill = left}), 1,
                "is 0.2, and 0.19 is allowed; the farthest is particle 3 at (0.35, 0.05) of the baseline");
}

TEST_CASE("Expectations hold in every row, at one time, or over the run") {
  const std::string stages = "totals: {name: totals, every: 0.02}, totals: {name: ends}";
  const Workshop shop({.stages = stages, .test = "set: {g: 5 * level}"});
  const auto expecting = [&](const std::string& formula, const char* options = "") {
    return shop.test({.stages = stages, .test = "set: {g: 5}, expect: [\"" + formula + "\"]"}, options);
  };
  check_outcome(expecting("g == 5 && abs(totals.momentum_y + totals.mass * g * t) < 1e-5"
                          " && first(totals.momentum_y) == 0 && abs(last(ends.momentum_y) + 2) < 1e-5"
                          " && max(totals.momentum_y) == 0 && min(totals.momentum_y) == last(ends.momentum_y)"
                          " && abs(mean(totals.momentum_y) + 1) < 1e-5 && max(last(time), 1e-3) == 0.1"
                          " && abs(at(totals.momentum_y, last(t) / 4) + 0.5) < 1e-5"),
                0, "passed");
  check_outcome(expecting("totals.momentum_y > -1"), 1,
                "fall.yaml:10:30: 'totals.momentum_y > -1' does not hold at t = 0.06 s, where "
                "totals.momentum_y = -1.2");
  check_outcome(expecting("at(totals.count, 1) > 0"), 1, "= nan");
  check_outcome(expecting("max(sqrt(totals.momentum_y)) < 1"), 1, "= nan");
  check_outcome(expecting("0 < last(totals.cuont)"), 2,
                "fall.yaml:10:40: no table or parameter has 'totals.cuont'");
  check_outcome(expecting("count > 0"), 2, "write ends.count or totals.count");
  check_outcome(expecting("totals.count == ends.count"), 2, "rows at different times");

  const std::string recorded = sphagnum::read_file(shop.folder / "fall.baseline/values.json.gz");
  check_outcome(expecting("last(ends.count) == 5", "--update"), 1, "no baseline is recorded");
  CHECK(sphagnum::read_file(shop.folder / "fall.baseline/values.json.gz") == recorded);
}

TEST_CASE("Every command refuses a mistake under 'test', and only `test` obeys the key") {
  const Workshop shop;
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"step: 3", "10:8: 'test' has no key 'step'"},
      {"steps: -1", "10:15: 'steps' must be at least 0"},
      {"set: {gg: 1}", "10:14: the scene has no parameter 'gg'"},
      {"set: {g: 2 *}", "10:20: expected a number"},
      {"tolerance: {tag: -1}", "10:25: 'tag' must be at least 0"},
      {"hausdorff: wide", "10:19: unknown name 'wide'"},
      {"expect: [g > 1]", "10:17: this reads no table"},
      {"expect: [totals.count]", "10:17: this compares nothing"},
      {"expect: [final(totals.count) > 1]", "10:17: there is no final(); write first(...) or last(...)"},
      {"expect: [" + std::string(401, '(') + std::string(401, ')') + "]", "10:17: an expectation may have"},
      {"expect: [last(totals.count) = 1]", "10:36: write '==' to compare"}};
  for (const auto& [test, message] : mistakes) {
    shop.folder.write("fall.yaml", Fall{.test = test}.text());
    check_outcome(shop.run("sphagnum check fall.yaml"), 2, "fall.yaml:" + message);
  }
  for (const char* command : {"run", "test"})
    check_outcome(shop.run(fmt::format("sphagnum {} fall.yaml", command)), 2,
                  "fall.yaml:" + mistakes.back().second);
  shop.folder.write("fall.yaml", Fall{.test = "steps: 1, set: {start: 5}"}.text());
  check_outcome(shop.run("sphagnum run fall.yaml"), 0, "t = 0.1 s, after 10 steps");
}

TEST_CASE("A baseline that is missing, damaged or too new never passes") {
  const Workshop shop;
  fs::resize_file(shop.folder / "fall.baseline/values.json.gz", 100);
  check_outcome(shop.test({}), 2, "this baseline is damaged");
  shop.folder.write("fall.baseline/baseline.json", R"({"format": 2})");
  check_outcome(shop.test({}), 2, "has format 2");
  fs::remove(shop.folder / "fall.baseline/baseline.json");
  check_outcome(shop.test({}), 1, "sphagnum test --update fall.yaml");
}

TEST_CASE("Format 1 is read as it is documented") {
  const TemporaryFolder folder;
  folder.write(
      "dot.yaml",
      "{dimensions: 2, spacing: 1, groups: {dot: {kind: points, fill: [box: {min: [0, 0], max: [1, 1]}]}}}");
  folder.write("dot.baseline/baseline.json", R"({"format": 1})");
  folder.write("dot.baseline/values.json", R"({"tables": {}, "series": {"dot": [{"time": 0, "fields": {
      "id": {"components": 1, "integer": true, "values": [0]},
      "position": {"components": 3, "integer": false, "values": [0.5, 0.5, 0]}}}]}})");
  check_outcome(shell(folder.path(), "gzip dot.baseline/values.json && sphagnum test dot.yaml"), 0,
                "identical");
}

TEST_CASE("A folder's scenes are all tested, its plugins are not, and JUnit hears of each") {
  const Workshop shop;
  shop.folder.write("more/new & <odd>.yml", Fall().text());
  fs::copy(project_file("scenes/heat_conduction.yaml"), shop.folder / "more");
  check_outcome(shop.run("sphagnum test ."), 1, "1 of 2 passed");
  check_outcome(shop.run("sphagnum test fall.* more/heat_conduction.yaml"), 0, "1 of 1 passed");
  check_outcome(shop.run("sphagnum test more/heat_conduction.yaml"), 2, "this is no scene");
  check_outcome(shop.run("mkdir empty && sphagnum test empty"), 2, "holds no scene");
  shop.folder.write("broken.yaml", "groups: [");
  check_outcome(shop.run("sphagnum test . --junit reports/all.xml"), 2, "1 of 3 passed");
  const std::string report = sphagnum::read_file(shop.folder / "reports/all.xml");
  CHECK_THAT(report,
             says(R"(tests="3" failures="1" errors="1")") && says("more/new &#38; &#60;odd&#62;.yml"));
}
