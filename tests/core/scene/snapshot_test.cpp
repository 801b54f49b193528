// Snapshots in memory, and failures that are replayed from them.
#include <fmt/format.h>

#include "support/numbers.hpp"
#include "support/scenes.hpp"

namespace {

constexpr const char* drifting_row = R"(
dimensions: 2
spacing: 0.1
end_time: 1
groups:
  row: {kind: points, fill: [box: {min: [0, 0], max: [3, 0.1]}], initial: {velocity: [1, 0]}}
stages:
  - integrate: {time_step: 0.125}
)";

/// Returns the error's message.
std::string failure_of(sphagnum::Simulation& simulation) {
  try {
    simulation.run();
  } catch (const sphagnum::Error& error) {
    return error.what();
  }
  return "no failure";
}

/// Spoils the particle with the id 17 after a step, as a C++ plugin might.
template <int Step>
class Spoiler : public sphagnum::Stage {
 public:
  Spoiler(sphagnum::Context& context, const sphagnum::Options& /*options*/) : context_(context) {}
  void run() override {
    if (context_.steps != Step) return;
    Numbers positions = context_.groups[0]->position().read();
    positions[2 * 17UL] = std::nan("");
    context_.groups[0]->position().write(positions);
  }

 private:
  sphagnum::Context& context_;
};

}  // namespace

TEST_CASE("A restored snapshot takes the same steps again, in this simulation or a new one") {
  const std::filesystem::path scene = project_file(GENERATE("tests/regression/bobbing_solids_2d.yaml",
                                                            "tests/regression/viscous_layers_2d.yaml",
                                                            "tests/regression/colliding_grains_3d.yaml"));
  const sphagnum::SimulationOptions options{.device = test_device(BOTH_FORMS())};
  CAPTURE(scene);
  const auto state_after = [](sphagnum::Simulation& simulation, int steps) {
    for (int step = 0; step < steps; ++step) simulation.step();
    sphagnum::Snapshot snapshot = simulation.snapshot();
    std::erase_if(snapshot.values, [](const auto& value) {
      return value.first == "step_seconds" || value.first == "launches";
    });
    return snapshot.values;
  };
  sphagnum::Simulation alone(test_plugins(), scene, options);
  const auto expected = state_after(alone, 150);
  const auto check_same = [&](const auto& actual) {
    CHECK(actual.size() == expected.size());
    for (const auto& [name, value] : actual) {
      if (!expected.contains(name) || expected.at(name) != value) FAIL_CHECK(name << " differs");
    }
  };
  sphagnum::Simulation first(test_plugins(), scene, options);
  state_after(first, 23);
  const sphagnum::Snapshot saved = first.snapshot();
  check_same(state_after(first, 127));
  first.restore(saved);
  CHECK(first.steps() == 23);
  check_same(state_after(first, 127));
  sphagnum::Simulation second(test_plugins(), scene, options);
  second.restore(saved);
  check_same(state_after(second, 127));
}

TEST_CASE("A non-finite value is traced to the term that first made it, and the last good state is kept") {
  const TemporaryFolder folder;
  const std::string innocent =
      "name: innocent\nradius: 0.25\nfields: {push: {type: real, scratch: true}}\npair: |\n  i.acceleration "
      "+= 0.001 * r * j.push\n";
  const auto [culprit, cause] = GENERATE(
      std::pair("step: |\n  i.position.x += i.id == 17 && t > 0.6 ? sqrt(-t) : 0\n",
                "in step 5, 'culprit' (term1.yaml:3:5) made 'position' non-finite, for particle 17 of 'row' "
                "at (2.25, 0.05)"),
      std::pair("radius: 0.25\npair: |\n  i.acceleration += r * r.x / (i.id == 17 && t > 0.4 ? 0 : 1000)\n",
                "in step 5, 'culprit' (term1.yaml:4:5) made 'acceleration' non-finite, for particle 17"),
      std::pair("before: |\n  i.push = 1 / (i.id == 17 && t > 0.4 ? 0 : 1000)\n",
                "in step 5, 'culprit' (term1.yaml:3:5) made 'push' non-finite, for particle 17"),
      std::pair("time_step: \"i.id == 17 && t > 0.6 ? 1e-12 : 1\"\n",
                "in step 5, the 'time_step' of 'culprit' (term1.yaml:2:12) collapsed, for particle 17"));
  sphagnum::Simulation simulation = load_scene(std::string(drifting_row) + "  - innocent\n  - culprit\n",
                                               {innocent, std::string("name: culprit\n") + culprit},
                                               BOTH_FORMS(), {.output_folder = folder.path()});
  CHECK_THAT(failure_of(simulation),
             says("step 5, t = 0.625 s") && says(cause) && says("of step 4 at t = 0.5 s"));
  CHECK(by_id(simulation.group("row"), "position")[2 * 17UL] == Approx(2.25));
  CHECK(std::filesystem::file_size(folder / "last_good/row.vtp") > 1000);
  const std::string report = sphagnum::read_file(folder / "run.json");
  CHECK_THAT(report.substr(0, report.find("\"scene\"")), says("culprit"));
}

TEST_CASE("A value that is spoilt at the start, or by a C++ stage, is traced too") {
  sphagnum::Simulation started =
      load_scene(std::string(drifting_row) + "  - culprit\n",
                 {"name: culprit\nfields: {age: {type: real}}\nstart: |\n  i.age = log(i.id - 3)\n"});
  CHECK_THAT(failure_of(started),
             says("in step 0, 'culprit' (term0.yaml:4:5) made 'age' non-finite, for particle 0"));

  sphagnum::Registry registry = test_plugins();
  registry.add(sphagnum::StageType{.name = "spoiler", .make = sphagnum::construct<Spoiler<5>>});
  const std::string scene = std::string(drifting_row) + "  - spoiler\n";
  sphagnum::Simulation spoilt(registry, sphagnum::Source{"scene.yaml", scene}, {.device = test_device()});
  CHECK_THAT(failure_of(spoilt), says("in step 5, the stage 'spoiler' (scene.yaml:9:5) made 'position' "
                                      "non-finite, for particle 17 of 'row'"));
  CHECK(spoilt.steps() == 4);
}

TEST_CASE("A replay passes particles through the openings just when the run did") {
  sphagnum::Registry registry = test_plugins();
  registry.add(sphagnum::StageType{.name = "spoiler", .make = sphagnum::construct<Spoiler<150>>});
  const std::filesystem::path file = project_file("tests/formats/flume.yaml");
  const std::string scene = sphagnum::read_file(file) + "  - spoiler\n";
  sphagnum::Simulation simulation(registry, sphagnum::Source{file.native(), scene},
                                  {.device = test_device()});
  while (simulation.steps() < 149) REQUIRE(simulation.step());
  const Numbers good = by_id(simulation.group("water"), "velocity");
  CHECK_THAT(failure_of(simulation), says("in step 150, the stage 'spoiler'"));
  CHECK((by_id(simulation.group("water"), "velocity") == good));
}

TEST_CASE("A particle that escapes is reported, with a domain or without") {
  const auto [domain, remark] =
      GENERATE(std::pair("", "has escaped from the walls"),
               std::pair("domain: {min: [-1, -1], max: [1, 1]}", "has left the domain"));
  std::string warnings;
  load_scene(fmt::format(R"(
dimensions: 2
spacing: 0.1
gravity: [0, -9.81]
end_time: 1
{}
groups:
  drop: {{kind: fluid, density: 1000, fill: [box: {{min: [0.5, 0], max: [0.6, 0.1]}}]}}
  shelf: {{kind: wall, fill: [box: {{min: [-0.9, -0.1], max: [0, 0]}}]}}
stages: [integrate: {{time_step: 0.01}}]
)",
                         domain),
             {}, sphagnum::CodeForm::automatic,
             {.log = [&](sphagnum::LogLevel, const std::string& text) { warnings += text + "\n"; }})
      .run();
  CHECK_THAT(warnings, says("step ") && says("particle 0 of 'drop' at (0.55, -") && says(remark));
}
