#include <limits>
#include <sphagnum/built_in.hpp>
#include <sphagnum/scene_value.hpp>

#include "hosted_scenes.hpp"

using namespace sphagnum;

TEST_CASE("A host reads, writes, adds and removes particles by id") {
  Simulation beads = load_beads();
  REQUIRE(beads.world().origin[0] > 999);
  CHECK(beads.fields("beads") == std::vector<std::string>{"id", "position", "velocity", "acceleration",
                                                          "mass", "crowd", "age", "ageing", "twice",
                                                          "label"});
  beads.advance_to(0.1);
  CHECK(beads.read("beads", "crowd") == Numbers{1, 2, 2, 1});
  beads.write("beads", "position", {3, 0}, {1000.01, 0.16, 1000.9, 0.5});
  beads.write("beads", "velocity", {0}, {2, 0});
  CHECK(beads.read("beads", "crowd") == Numbers{0, 2, 1, 1});

  beads.remove_particles("beads", {1});
  CHECK(beads.add_particles("beads", {1000.5, 0, 1000.7, 0}) == std::vector<Id>{4, 5});
  CHECK(beads.add_particles("beads", {1002, 1}, {{"label", {4}}, {"velocity", {-1, -1}}}) ==
        std::vector<Id>{6});
  CHECK(beads.add_particles("beads", {1003, 1}, {{"twice", {-1}}}) == std::vector<Id>{7});
  beads.advance_to(0.3);

  CHECK(beads.ids("beads") == std::vector<Id>{0, 2, 3, 4, 5, 6, 7});
  CHECK(beads.count("beads") == 7);
  CHECK(
      largest_difference(beads.read("beads", "position"), {1001.3, 0.5, 1000.25, 0.35, 1000.01, 0.36, 1000.5,
                                                           0.2, 1000.7, 0.2, 1001.8, 0.8, 1003, 1.2}) < 1e-6);
  CHECK(largest_difference(beads.read("beads", "age", {7, 0, 0}), {0.2, 0.3, 0.3}) < 1e-6);
  CHECK(largest_difference(beads.read("beads", "twice"), {1, 5, 7, 10, 14, 8, -1}) < 1e-5);
  CHECK(largest_difference(beads.read("beads", "mass"), Numbers(7, 3)) < 1e-6);

  beads.remove_particles("beads", beads.ids("beads"));
  beads.step();
  CHECK(beads.read("beads", "crowd").empty());
  CHECK(beads.add_particles("beads", {1000, 0}) == std::vector<Id>{8});
  CHECK(beads.read("beads", "mass").at(0) == Approx(3));
}

TEST_CASE("A bad call names its cause and changes nothing") {
  Simulation beads = load_beads();
  beads.step();
  const auto before = state_of(beads);
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const std::vector<std::pair<std::string, std::function<void()>>> calls{
      {"no group 'bead'; did you mean 'beads'?", [&] { beads.read("bead", "age"); }},
      {"no field 'lable'; did you mean 'label'?", [&] { beads.write("beads", "lable", {1}); }},
      {"no field '_remainder_age'", [&] { beads.read("beads", "_remainder_age"); }},
      {"no particle with the id 4", [&] { beads.write("beads", "age", {0, 4}, {1, 2}); }},
      {"no particle with the id -1", [&] { beads.remove_particles("beads", {0, -1}); }},
      {"the id 2 of 'beads' is given twice", [&] { beads.write("beads", "age", {2, 2}, {1, 2}); }},
      {"takes 8 numbers, or 2 for all alike, but there are 4",
       [&] { beads.write("beads", "velocity", {1, 2, 3, 4}); }},
      {"must be finite, but row 3 has nan", [&] { beads.write("beads", "age", {1, 2, 3, nan}); }},
      {"must be finite, but row 0 has 1e+60",
       [&] { beads.add_particles("beads", {0, 0}, {{"age", {1e60}}}); }},
      {"3 numbers do not make whole positions of 2", [&] { beads.add_particles("beads", {0, 0, 0}); }},
      {"'id' is permanent", [&] { beads.write("beads", "id", {1}); }},
      {"'acceleration' of 'beads' is derived", [&] { beads.write("beads", "acceleration", {1, 1}); }},
      {"'crowd' of 'beads' is derived", [&] { beads.lend_to_write("beads", "crowd"); }},
      {"'brick' is rigid", [&] { beads.write("brick", "velocity", {1, 1}); }},
      {"'brick' is rigid", [&] { beads.remove_particles("brick", {1}); }},
      {"not a wall or a body", [&] { beads.force("beads"); }},
      {"not finite", [&] { beads.set_motion("brick", {.velocity = {nan}}); }},
      {"orthogonal unit vectors", [&] { beads.set_motion("brick", {.rotation = {}}); }},
      {"turn about z", [&] { beads.set_motion("brick", {.angular_velocity = {1}}); }},
      {"to t = 0.01 s from t = 0.03 s", [&] { beads.advance_to(0.01); }},
      {"to t = nan s", [&] { beads.advance_to(nan); }},
      {"ends at 1 s; raise its 'end_time'", [&] { beads.advance_to(1.5); }}};
  for (const auto& [cause, call] : calls) {
    CAPTURE(cause);
    CHECK_THROWS_AS(call(), InputError);
    CHECK_THROWS_WITH(call(), says(cause));
  }
  beads.write("beads", "position", beads.read("beads", "position"));
  CHECK((state_of(beads) == before));
  beads.finish();
  CHECK_THROWS_WITH(beads.write("beads", "age", {1}), says("has finished"));
  CHECK_THROWS_WITH(beads.advance_to(0.5), says("has finished"));
}

TEST_CASE("Water that a host hands from particle to particle flows on as it would have") {
  Simulation tank = load_scene(tank_scene());
  tank.advance_to(0.02);
  const Snapshot midway = tank.snapshot();
  const double time_step = tank.time_step();
  std::map<std::string, Numbers> fields;
  for (const char* name : {"position", "velocity", "density"}) fields[name] = tank.read("water", name);
  std::vector<Id> ids = tank.ids("water");
  tank.advance_to(0.04);
  const Numbers expected = tank.read("water", "velocity");
  REQUIRE(largest_difference(expected, fields["velocity"]) > 0.05);

  tank.restore(midway);
  CHECK_THROWS_WITH(tank.write("water", "pressure", {0}), says("is derived"));
  SECTION("by writing") {
    std::ranges::reverse(ids);
    for (const auto& [name, values] : fields) tank.write("water", name, ids, values);
  }
  SECTION("by removing and adding") {
    tank.remove_particles("water", ids);
    const Numbers positions = fields.extract("position").mapped();
    ids = tank.add_particles("water", positions, fields);
  }
  CHECK(tank.time_step() == Approx(time_step));
  tank.advance_to(0.04);
  // The rates of the wrong particles, for half a step, would leave fifty times as much.
  CHECK(largest_difference(tank.read("water", "velocity", ids), expected) < 1e-4);

  tank.write("water", "density", {ids[0]}, {1010});
  CHECK(tank.read("water", "pressure", {ids[0]})[0] ==
        Approx(1000 * 15 * 15 / 7.0 * (std::pow(1.01, 7) - 1)).epsilon(1e-4));
  tank.write("water", "velocity", {ids[0]}, {0, 5});
  CHECK(tank.time_step() == Approx(0.2 * 0.015 / (15 + 5)));
}

TEST_CASE("The first output shows what a host changed before the start") {
  const TemporaryFolder folder;
  Simulation beads = load_beads("  - totals: {of: beads, every: 0.25}\n", {.output_folder = folder.path()});
  beads.remove_particles("beads", {beads.ids("beads").back()});
  beads.write("beads", "velocity", {2, 0});
  beads.run();
  auto totals = read_table(folder / "totals.csv");
  CHECK(totals["time"].at(0) == 0);
  CHECK(totals["count"].at(0) == 3);
  CHECK(totals["momentum_x"].at(0) == Approx(3 * 3 * 2));
}

TEST_CASE("A scene is built in code, and is told if it needs VTK") {
  const std::string label = "a \"quoted\" \\ line\nand an \u00e9";
  const Setting read = read_yaml({"", map_of({{"empty", list_of({})},
                                              {"rows", list_of({list_of({0.1, true})})},
                                              {"long", list_of(std::vector<SceneValue>(9, label))}})
                                          .text()});
  CHECK(read.find("empty")->form == Setting::Form::list);
  CHECK(read.find("rows")->items.at(0).items.at(0).text.value == "0.1");
  CHECK(read.find("rows")->items.at(0).items.at(1).text.value == "true");
  CHECK(read.find("long")->items.at(8).text.value == label);

  const SceneValue scene = map_of({{"dimensions", 2},
                                   {"groups", map_of({{"dust", map_of({{"kind", "points"}})}})},
                                   {"stages", list_of({"vtk"})}});
  CHECK_THROWS_WITH(Simulation(built_in_plugins(), Source{"dust", scene.text()}),
                    says("dust:1:") && says("'vtk' needs VTK; link sphagnum::vtk"));
}
