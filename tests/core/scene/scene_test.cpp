#if __has_include(<catch2/generators/catch_generators_range.hpp>)
#include <catch2/generators/catch_generators_range.hpp>
#endif

#include "support/numbers.hpp"
#include "support/refusals.hpp"

using namespace sphagnum;

TEST_CASE("A faulty scene is refused at its place, with a remedy") {
  const std::string good = R"(version: 1
parameters: {dp: 0.1}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: 1
groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [1, 1]}
    initial: {velocity: [y, 0]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [2, 2]}]}
stages:
  - wcsph: {sound_speed: 10}
  - totals: {of: water, every: 0.1}
  - vtk: {}
)";
  load_scene(good);
  const std::vector<std::array<std::string, 3>> faults{
      {"version: 1", "version: §2", "1"},
      {"gravity", "§gravty", "did you mean 'gravity'?"},
      {"parameters", "§paramters", "did you mean 'parameters'?"},
      {"end_time: 1", "end_time: 1\n§spacing: 1", "repeated"},
      {"end_time: 1", "§end_time:", "no value"},
      {"end_time: 1", "end_time: §-1", "before the start"},
      {"end_time: 1", "end_time: 1 §s", "no units"},
      {"end_time: 1", "end_time: §[1]", "a single value"},
      {"end_time: 1", "precision: §half", "single"},
      {"end_time: 1", "periodic: {§z: [0, 1]}", "no key 'z'"},
      {"end_time: 1", "periodic: {x: §[1, 0]}", "the smaller first"},
      {"end_time: 1", "domain: {min: [0, 0], max: §[1, 0]}", "above its 'min'"},
      {"end_time: 1", "plugins: [§missing.yaml]", "cannot read 'missing.yaml'"},
      {"dimensions: 2", "dimensions: §4", "at most 3"},
      {"version: 1\nparameters: {dp: 0.1}\ndimensions: 2", "§version: 1", "needs the key 'dimensions'"},
      {"spacing: dp", "spacing: 2 * §dq", "did you mean 'dp'?"},
      {"spacing: dp", "spacing: §-dp", "above zero"},
      {"spacing: dp", "spacing: §dp / 0", "finite"},
      {"{dp: 0.1}", "{dp: 2 * a, a: §dp / 2}", "a -> dp -> a"},
      {"{dp: 0.1}", "{dp: 0.1, §x: 1}", "another name"},
      {"[0, -9.81]", "§[0, 0, -9.81]", "2 dimensions"},
      {"[0, -9.81]", "§-9.81", "2 numbers"},
      {"kind: fluid", "kind: §fluids", "did you mean 'fluid'? The choices are: fluid, wall, body, points"},
      {"water:\n    kind: fluid\n    density: 1000", "§water:\n    kind: fluid", "'density'"},
      {"  tank: {kind", "  §../tank: {kind", "names files"},
      {"- box", "- §bxo", "did you mean 'box'?"},
      {"- box", "§box", "'- '"},
      {"box: {min: [0, 0], max: [1, 1]}", "§box: {min: [0, 0]}", "needs the key 'max'"},
      {"box: {min: [0, 0], max: [1, 1]}", "§box: {min: [0, 0], max: [1e6, 1e6]}", "1e+14 particles"},
      {"max: [1, 1]", "max: §[1, -1]", "along y"},
      {"max: [2, 2]", "max: [2, 2], open: [§+z]", "its top is +y"},
      {"[y, 0]", "[§z, 0]", "unknown name 'z'"},
      {"[y, 0]", "§[sqrt(0.5 - y), 0]", "particle 50"},
      {"{velocity: [y, 0]}", "{§position: [y, 0]}", "cannot be set"},
      {"{velocity: [y, 0]}", "{§acceleration: [y, 0]}", "would be lost"},
      {"wcsph: {sound_speed: 10}", "§wcpsh: {sound_speed: 10}", "did you mean 'wcsph'?"},
      {"wcsph: {sound_speed: 10}", "§wcsph", "needs the key 'sound_speed'"},
      {"wcsph: {sound_speed: 10}", "wcsph:\n    §sound_speed: 10", "indent its keys"},
      {"sound_speed: 10", "sound_speed: 10, walls: §dinamic",
       "did you mean 'dynamic'? The choices are: extrapolated, dynamic"},
      {"vtk: {}", "artificial_viscosity: {alpha: 0.1, §alpha: 0.2}", "'alpha' is repeated"},
      {"vtk: {}", "artificial_viscosity: {§alfa: 0.1}", "did you mean 'alpha'?"},
      {"vtk: {}", "§integrate: {time_step: 1}", "one scheme"},
      {"vtk: {}", "§totals: {of: tank}", "already written"},
      {"vtk: {}", "vtk: {fields: [§presure]}", "did you mean 'pressure'?"},
      {"of: water", "of: §watr", "did you mean 'water'?"},
      {"of: water", "of: water, name: §../totals", "outside the output folder"},
      {"every: 0.1", "every: §0", "above zero"}};
  for (const auto& [right, wrong, cause] : faults)
    check_refusal(std::string(good).replace(good.find(right), right.size(), wrong), {}, cause);
  check_refusal("§", {}, "needs the key 'dimensions'");
  check_refusal("{dimensions: 2, end_time: §1, groups: {dust: {kind: points}}}", {},
                "no stage advances time");
}

TEST_CASE("Parameters may use each other in any order, and can be replaced") {
  const std::string scene = R"(
parameters: {half: whole / 2, whole: 2 * pi, count: 3}
dimensions: count - 1
spacing: half
groups: {dust: {kind: points}}
)";
  CHECK(*load_scene(scene).world().spacing == Approx(3.14159265));
  const auto with = [&](const std::string& name, const std::string& value) {
    return *load_scene(scene, {}, CodeForm::automatic, {.parameters = {{name, value}}}).world().spacing;
  };
  CHECK(with("whole", "count + 1") == 2);
  CHECK_THROWS_WITH(with("hole", "1"), says("did you mean 'whole'?"));
  CHECK_THROWS_WITH(with("whole", "1,5"), says("--set whole=1,5"));
}

TEST_CASE("Plugins lie relative to their scene; one replaces a built-in, and two of one name are refused") {
  const TemporaryFolder folder;
  folder.write("terms/own.yaml", "name: artificial_viscosity\nfields: {own: {}}\nstart: i.own = 1");
  folder.write("case/twin.yaml", "name: artificial_viscosity");
  std::string notices;
  const auto load = [&](const std::string& plugins) {
    const std::string scene =
        "dimensions: 2\ngroups: {dust: {kind: points}}\nstages: [artificial_viscosity]\n";
    return Simulation(
        test_plugins(), folder.write("case/scene.yaml", scene + "plugins: " + plugins),
        {.device = test_device(), .log = [&](LogLevel, const std::string& message) { notices += message; }});
  };
  CHECK(load("[../terms/own.yaml]").group("dust").find("own") != nullptr);
  CHECK_THAT(notices, says("replaces the built-in 'artificial_viscosity'"));
  CHECK_THROWS_WITH(load("[../terms/own.yaml, twin.yaml]"), says("two plugins are named"));
}

TEST_CASE("Particles that leave the domain are removed and counted, and periodic ones are wrapped") {
  Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 1
start_time: 8e6
end_time: 8e6 + 10
periodic: {y: [0, 4]}
domain: {min: [0, 0], max: [4, 4]}
groups:
  dust: {kind: points, fill: [box: {min: [0, 6], max: [5, 7]}], initial: {velocity: [1, 1], home: x}}
stages: [integrate: {time_step: 1}]
)");
  const Group& dust = simulation.group("dust");
  CHECK(component_of(by_id(dust, "position"), 1, 2) == Numbers(5, 2.5));
  simulation.step();
  simulation.step();
  CHECK(simulation.time() == 8'000'002);
  CHECK(dust.lost == 3);
  CHECK(by_id(dust, "home") == Numbers{0.5, 1.5});
  CHECK(by_id(dust, "position") == Numbers{2.5, 0.5, 3.5, 0.5});
  simulation.run();
  CHECK(dust.size() == 0);
  CHECK(dust.lost == 5);
  CHECK(simulation.steps() == 10);
}

TEST_CASE("Every scene that comes with the project loads and steps on every device") {
  const Device device(std::to_string(GENERATE(range<std::size_t>(0, Device::list().size()))));
  CAPTURE(device.info().name);
  // It interprets kernels, and would take hours.
  if (device.info().platform == "Oclgrind") return;
  std::size_t scenes = 0;
  for (const auto& entry : std::filesystem::directory_iterator(project_file("scenes"))) {
    if (entry.path().extension() != ".yaml") continue;
    const Setting root = read_yaml({"file", read_file(entry.path())});
    if (root.find("dimensions") == nullptr) continue;
    CAPTURE(entry.path());
    const TemporaryFolder folder;
    Simulation simulation(test_plugins(), entry.path(), {.device = device, .output_folder = folder.path()});
    simulation.step();
    simulation.finish();
    CHECK(simulation.steps() == (simulation.world().end_time > simulation.world().start_time ? 1 : 0));
    for (const Group* group : simulation.groups()) CHECK(group->lost == 0);
    ++scenes;
  }
  CHECK(scenes >= 4);
}

TEST_CASE("Every validation scene loads, and takes a spacing") {
  std::size_t scenes = 0;
  for (const auto& entry : std::filesystem::directory_iterator(project_file("scenes/validation"))) {
    if (entry.path().extension() != ".yaml") continue;
    if (read_yaml({"file", read_file(entry.path())}).find("dimensions") == nullptr) continue;
    CAPTURE(entry.path());
    const Simulation simulation(test_plugins(), entry.path(), {.device = test_device()});
    CHECK(simulation.world().constants.values.contains("dp"));
    ++scenes;
  }
  CHECK(scenes > 0);
}

TEST_CASE("Each simulation of a process logs its own lines, once") {
  std::array<int, 100> lines{};
  std::vector<Simulation> alive;
  for (int& count : lines) {
    if (alive.size() == 2) alive.clear();
    // The box's face moves, which is reported.
    alive.push_back(load_scene(
        "{dimensions: 2, spacing: 1, groups: {a: {kind: points, fill: [box: {min: [0, 0], max: [1.2, 1]}]}}}",
        {}, CodeForm::automatic, {.log = [&count](LogLevel, const std::string&) { ++count; }}));
  }
  CHECK(std::ranges::count(lines, 1) == 100);
}

TEST_CASE("A map that aliases use may stand under a key of the author's own") {
  const Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 1
common: &common {kind: fluid, density: 1000}
groups: {water: {<<: *common}, oil: {<<: *common, density: 900}}
)");
  CHECK(simulation.group("water").rest_density == 1000);
  CHECK(simulation.group("oil").rest_density == 900);
  const std::string rest = "\ndimensions: 2\ngroups: {a: {kind: points, initial: {velocity: *down}}}";
  check_refusal("§gravty: &down [0, -1]" + rest, {}, "did you mean 'gravity'?");
  check_refusal("gravity: &down [0, -1]\n§domian: &unused {min: 0, max: [1, 1]}" + rest, {},
                "did you mean 'domain'?");
}
