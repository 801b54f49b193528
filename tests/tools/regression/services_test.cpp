// The services as a host calls them, with no log or callback, and with a stage of its own.
#include <fmt/format.h>

#include <sphagnum/services/estimates.hpp>
#include <sphagnum/services/regression.hpp>

#include "support/scenes.hpp"

namespace {

using RegressionStatus = sphagnum::RegressionVerdict::Status;

constexpr const char* dot_scene = R"(dimensions: 2
spacing: 1
end_time: 1
groups: {dot: {kind: points, fill: [box: {min: [0, 0], max: [1, 1]}]}}
stages: [integrate: {time_step: 0.25}, notes]
)";

/// Writes a given text as notes.csv.
class Notes : public sphagnum::Stage {
 public:
  Notes(sphagnum::OutputFolder& output, std::string text) : output_(output), text_(std::move(text)) {
    output.claim("notes.csv", {});
  }
  void start() override { output_.add_growing("notes.csv", text_); }

 private:
  sphagnum::OutputFolder& output_;
  std::string text_;
};

sphagnum::Registry plugins_with_notes(const std::string& text) {
  const auto make = [text](sphagnum::Context& context, const sphagnum::Options&) {
    return std::make_unique<Notes>(context.output, text);
  };
  sphagnum::Registry registry = test_plugins();
  registry.add(sphagnum::StageType{.name = "notes", .make = make, .phase = sphagnum::Phase::output});
  return registry;
}

/// Tests a scene that writes `table` against a baseline in the released format, which holds `tables`.
RegressionStatus status_of_table(const std::string& table, const std::string& tables) {
  const TemporaryFolder folder;
  folder.write("dot.baseline/baseline.json", R"({"format": 1})");
  // zlib reads a file that is not compressed as it is.
  folder.write("dot.baseline/values.json.gz", R"({"tables": {)" + tables + R"(}, "series": {"dot": [
      {"time": 0, "fields": {"id": {"components": 1, "integer": true, "values": [0]},
                             "position": {"components": 3, "integer": false, "values": [0.5, 0.5, 0]}}}]}})");
  const auto scene = folder.write("dot.yaml", R"(dimensions: 2
spacing: 1
groups: {dot: {kind: points, fill: [box: {min: [0, 0], max: [1, 1]}]}}
stages: [notes]
)");
  const auto verdict =
      sphagnum::run_regression_test(plugins_with_notes(table), scene, {{.device = test_device()}});
  UNSCOPED_INFO(table << verdict.lines.at(0));
  return verdict.status;
}

}  // namespace

TEST_CASE("A plugin's table counts, or is left out, as in a released baseline") {
  const std::vector<std::pair<std::string, std::string>> compared{{"time,x\n0,1\n", R"("x")"},
                                                                  {"time,x,\n0,1,\n", R"("x")"},
                                                                  {"time, x\n0,1\n", R"(" x")"},
                                                                  {"time,\"x\"\n0,1\n", R"("\"x\"")"}};
  for (const auto& [table, name] : compared) {
    const auto holding = [&column = name](int value) {
      return fmt::format(R"("notes": {{"time": [0], {}: [{}]}})", column, value);
    };
    CHECK(status_of_table(table, holding(1)) == RegressionStatus::passed);
    CHECK(status_of_table(table, holding(2)) == RegressionStatus::failed);
  }
  for (const char* table :
       {"time,x\r\n0,1\r\n", "time, x\n0, 1\n", "time,x\n0,\"1\"\n", "\"time\",x\n0,1\n",
        "time,\"x,y\"\n0,1\n", "time,x\n0,1\n\n", "time,x\n0,one\n", "time,x,x\n0,1,1\n", ""})
    CHECK(status_of_table(table, "") == RegressionStatus::passed);
}

TEST_CASE("A host's own stage is tested and timed") {
  const TemporaryFolder folder;
  const auto scene = folder.write("deep/dot.yaml", dot_scene);
  folder.write("deep/term.yaml", "name: term");
  CHECK(sphagnum::find_scene_files({folder.path(), folder / "deep/term.yaml"}) == std::vector{scene});
  CHECK_THROWS_AS(sphagnum::find_scene_files({}), sphagnum::InputError);

  const sphagnum::Registry registry = plugins_with_notes("no table");
  const sphagnum::SimulationOptions options{.device = test_device()};
  CHECK(sphagnum::run_regression_test(registry, scene, {options, true}).status == RegressionStatus::passed);
  CHECK(sphagnum::run_regression_test(registry, scene, {options}).lines.at(0) == "identical");

  sphagnum::Simulation simulation(registry, scene, options);
  CHECK(sphagnum::estimate_scene_size(simulation).steps == 4);
  // One that has ended is loaded again for the trial.
  simulation.run();
  const auto time = sphagnum::estimate_run_time(std::move(simulation), registry, {"dot", dot_scene}, options);
  REQUIRE(time);
  CHECK(!time->failure);
  CHECK(time->seconds_per_step > 0);
  CHECK(time->seconds == 4 * time->seconds_per_step);
}
