// Whatever is registered must also be documented, and have a regression scene.
#include <nlohmann/json.hpp>
#include <set>

#include "support/scenes.hpp"

namespace {

/// Adds the name of each `name: {parameters}` or bare `name` in a list.
void add_entry_names(const sphagnum::Setting* list, std::set<std::string>& names) {
  if (list == nullptr) return;
  for (const sphagnum::Setting& item : list->items)
    names.insert((item.keys.empty() ? item.text : item.keys[0]).value);
}

std::string output_of(const std::string& arguments) {
  const Outcome outcome = shell(project_file(""), "sphagnum " + arguments);
  CAPTURE(outcome.output);
  REQUIRE(outcome.status == 0);
  return outcome.output;
}

}  // namespace

TEST_CASE("Every stage and shape has a scene in tests/regression") {
  std::set<std::string> stages;
  std::set<std::string> shapes;
  for (const std::filesystem::path& path :
       std::filesystem::directory_iterator(project_file("tests/regression"))) {
    if (path.extension() != ".yaml") continue;
    const sphagnum::Setting scene = sphagnum::read_yaml({path.native(), sphagnum::read_file(path)});
    add_entry_names(scene.find("stages"), stages);
    if (scene.find("groups") == nullptr) continue;
    for (const sphagnum::Setting& group : scene.find("groups")->items)
      add_entry_names(group.find("fill"), shapes);
  }
  const sphagnum::Registry registry = test_plugins();
  std::string unused;
  for (const auto& stage : registry.stages) unused += stages.contains(stage.first) ? "" : stage.first + " ";
  for (const auto& shape : registry.shapes) unused += shapes.contains(shape.first) ? "" : shape.first + " ";
  INFO("No scene uses: " << unused << "\ndocs/testing.md says how to add one.");
  CHECK(unused.empty());
}

TEST_CASE("The reference page is current") {
  INFO("Run: build/bin/sphagnum stages --markdown > docs/reference.md");
  const bool is_current =
      output_of("stages --markdown") == sphagnum::read_file(project_file("docs/reference.md"));
  CHECK(is_current);
}

TEST_CASE("`stages` describes built-in stages and a scene's plugins") {
  const std::string overview = output_of("stages");
  for (const auto& stage : test_plugins().stages) CHECK_THAT(overview, says("  " + stage.first + " "));
  CHECK_THAT(output_of("stages wcsph"), says("sound_speed: number in m/s, above 0; required") &&
                                            says("cfl: number, above 0; default `0.2`"));
  for (const std::string file : {"scenes/cooling_wave.yaml", "scenes/heat_conduction.yaml"})
    CHECK_THAT(output_of("stages heat_conduction --plugins " + file), says("Thermal diffusivity."));
  const Outcome unknown = shell(project_file(""), "sphagnum stages wcshp");
  CHECK(unknown.status == 2);
  CHECK_THAT(unknown.output, says("'wcsph'"));
}

TEST_CASE("The schema has every key, and lets numbers be formulas") {
  const auto schema = nlohmann::json::parse(output_of("schema --plugins scenes/convection.yaml"));
  const auto& stages = schema.at("definitions").at("stage").at("properties");
  for (const auto& [name, type] : test_plugins().stages) {
    for (const sphagnum::Parameter& parameter : type.parameters)
      CHECK(stages.at(name).at("properties").contains(parameter.name));
  }
  CHECK(stages.at("buoyancy").at("required").dump() == R"(["expansion","reference"])");
  CHECK(stages.at("wcsph").at("properties").at("cfl").at("type").dump() == R"(["number","string"])");
  CHECK(stages.at("wcsph").at("properties").at("cfl").at("default") == 0.2);
  CHECK(schema.at("required").dump() == R"(["dimensions","groups"])");
}
