// Probes against fields that are known everywhere.
#include "readings.hpp"

TEST_CASE("A probe reads hydrostatic pressure in the water, on the floor, on a face and in a corner") {
  auto table = table_of(pool(R"(
  - probe: {at: [[0.333, 0.1], [0.5, 0], [1, 0.257], [0, 0], [0.5, 0.5], [0, 0.5], [0.5, 0.53], [0, 0.7]]}
)"),
                        "probe");
  CHECK(largest_difference(numbered(table, "pressure"), {3924, 4905, 2383.83, 4905, 0, 0, 0, 0}) < 0.1);
  CHECK(largest_difference(numbered(table, "wet"), {1, 1, 1, 1, 0.5, 0.5, 0, 0}) < 0.01);
  CHECK(table["density_0"][0] == Approx(1000));
  CHECK(table["density_7"][0] == 0);
  CHECK(table.contains("velocity_y_3"));
}

TEST_CASE("A line of probes is exact for a linear field, in 3-D, far out, and across a periodic boundary") {
  const std::string precision = GENERATE("single", "double");
  auto table = table_of("precision: " + precision + R"(
dimensions: 3
spacing: 0.1
periodic: {x: [5e5, 5e5 + 1]}
groups:
  water:
    kind: fluid
    density: 1000
    fill: [box: {min: [5e5, 5e6, 0], max: [5e5 + 1, 5e6 + 1, 1]}]
    initial: {dye: "4 * mod(x + 0.5, 1) + 3 * (y - 5e6) - 2 * z - 2"}
  tank: {kind: wall, fill: [tank: {min: [5e5, 5e6, 0], max: [5e5 + 1, 5e6 + 1, 1], open: []}]}
stages:
  - probe: {at: [5e5 - 0.15, 5e6, 0], to: [5e5 + 0.15, 5e6 + 1, 1], count: 41, fields: [dye, position]}
)",
                        "probe");
  Numbers dye;
  Numbers north;
  for (int k = 0; k <= 40; ++k) {
    dye.push_back(k / 40.0 + 4 * (-0.15 + 0.3 * k / 40));
    north.push_back(5e6 + k / 40.0);
  }
  CHECK(largest_difference(numbered(table, "dye"), dye) < (precision == "single" ? 1e-5 : 1e-8));
  CHECK(largest_difference(numbered(table, "position_y"), north) < 1e-8);
  CHECK(misses(numbered(table, "wet"), {1}, 0) == 0);
}

TEST_CASE("A probe reads a plugin's fields of each type, and those of analysis") {
  LoggedScene scene;
  scene.folder.write("marks.yaml", R"(
name: marks
fields: {temperature: {type: real}, strain: {type: matrix}, phase: {type: integer}}
start: |
  i.temperature = 300 + 20 * i.position.x
  i.strain = matrix(vector(1, 2), vector(3, i.position.y))
  i.phase = 7
)");
  scene
      .load("plugins: [marks.yaml]" + pool(R"(
  - marks
  - gradient: {of: temperature, radius: 0.05}
  - probe: {name: all, at: [0.25, 0.125], fields: [temperature, strain, phase, temperature_gradient, phase]}
)"))
      .run();
  CHECK(scene.warnings.empty());
  CHECK_THAT(sphagnum::read_file(scene.folder / "out/all.csv"),
             says("time,temperature,strain_xx,strain_xy,strain_yx,strain_yy,phase,temperature_gradient_x,"
                  "temperature_gradient_y,wet\n"));
  auto table = read_table(scene.folder / "out/all.csv");
  CHECK(table["temperature"][0] == Approx(305));
  CHECK(table["strain_xy"][0] == Approx(2));
  CHECK(table["strain_yy"][0] == Approx(0.125));
  CHECK(table["phase"][0] == Approx(7));
  CHECK(table["temperature_gradient_x"][0] == Approx(20).epsilon(1e-3));
}

TEST_CASE("A probe does not extrapolate across a thin, rough sheet, and an empty group is dry") {
  LoggedScene scene;
  sphagnum::Simulation simulation = scene.load(R"(
dimensions: 2
spacing: 0.02
groups:
  sheet:
    kind: fluid
    density: 1000
    fill: [box: {min: [0, 0], max: [1, 0.02]}]
    initial: {dye: 5 * x + 0.1 * sin(9000 * x)}
  nothing: {kind: fluid, density: 1000}
  floor: {kind: wall, fill: [box: {min: [0, -0.06], max: [1, 0]}]}
stages:
  - probe: {at: [0.2, 0], to: [0.8, 0], fields: dye, groups: sheet}
  - probe: {name: none, at: [0.5, 0], groups: nothing}
  - gauge: {at: [0.5, 0], groups: nothing}
)");
  // The noise goes with a thousandth of a spacing in height, which a plane would multiply by 500.
  sphagnum::Field& position = simulation.group("sheet").position();
  auto places = position.read_vectors();
  for (auto& place : places) place[1] += 2e-5 * std::sin(9000 * place[0]);
  position.write_vectors(places);
  simulation.run();
  Numbers smooth;
  for (int k = 0; k <= 30; ++k) smooth.push_back(1 + 0.1 * k);
  CHECK(largest_difference(numbered(read_table(scene.folder / "out/probe.csv"), "dye"), smooth) < 0.1);
  CHECK(read_table(scene.folder / "out/none.csv")["wet"] == Numbers{0});
  CHECK(read_table(scene.folder / "out/gauge.csv")["height"] == Numbers{0});
}

TEST_CASE("A probe reads a cloud that has no spacing and no volume") {
  LoggedScene scene;
  scene.folder.write("cloud.csv", "x,y,salt\n0,0,1\n1,0,3\n0,1,4\n1,1.5,7.5\n");
  const std::string cloud =
      "dimensions: 2\ngroups: {cloud: {kind: points, fill: [points: {file: cloud.csv}]}}\n";
  scene.load(cloud + "stages: [probe: {at: [[0.5, 0.25], [2.9, 0]], labels: [in, out], radius: 2}]").run();
  auto table = read_table(scene.folder / "out/probe.csv");
  CHECK(table["salt_in"][0] == Approx(2.75));
  CHECK(table["wet_in"][0] == 1);
  CHECK(table["wet_out"][0] == 0);
  CHECK_THROWS_WITH(scene.load(cloud + "stages: [probe: {at: [0, 0]}]"), says("needs the key 'radius'"));
  CHECK_THROWS_WITH(scene.load(cloud + "stages: [gauge: {at: [0, 0], radius: 1}]"), says("'spacing'"));
}

TEST_CASE("Probes and gauges leave a run's bits and order alone, and repeat their own") {
  const auto run = [](const std::string& sensors) {
    LoggedScene scene;
    sphagnum::Simulation simulation =
        scene.load("end_time: 0.2" +
                   pool("  - wcsph: {sound_speed: 30}\n  - body_force: {acceleration: [5, 0]}\n" + sensors));
    simulation.run();
    const sphagnum::Group& water = simulation.group("water");
    std::string tables;
    for (const char* file : {"out/probe.csv", "out/gauge.csv"})
      tables += sensors.empty() ? "" : sphagnum::read_file(scene.folder / file);
    return std::tuple(water.id().read(), water.field("velocity").read(), tables);
  };
  const std::string sensors =
      "  - probe: {at: [0, 0], to: [1, 0.5], every: 0.003}\n  - gauge: {at: [0, 0], to: [1, 0], every: "
      "step}";
  const auto plain = run("");
  const auto measured = run(sensors);
  CHECK((std::get<0>(plain) == std::get<0>(measured) && std::get<1>(plain) == std::get<1>(measured)));
  CHECK((measured == run(sensors)));
}

TEST_CASE("A sensor that can read nothing gets a warning, and one that waits for water does not") {
  const auto warnings_of = [](const std::string& stage) {
    LoggedScene scene;
    scene.load(pool("  - " + stage));
    return scene.warnings;
  };
  CHECK_THAT(warnings_of("probe: {at: [[0.1, 0.1], [100, 100], [200, 100]]}"),
             says("scene.yaml:11:17: 'probe' at (100, 100) lies outside all groups") && says("1 more"));
  CHECK_THAT(warnings_of("probe: {at: [0.5, -0.03]}"), says("inside a solid"));
  CHECK_THAT(warnings_of("gauge: {at: [2, 0]}"), says("outside all groups"));
  CHECK_THAT(warnings_of("gauge: {at: [0.5, 1]}"), says("outside all groups"));
  CHECK(warnings_of("probe: {at: [[0.5, 0.7], [0, 0]]}").empty());
  CHECK(warnings_of("gauge: {at: [0.5, -5]}").empty());
}

TEST_CASE("Bad sensors are refused at their place") {
  const auto [stage, cause] = GENERATE(Catch::Generators::table<std::string, std::string>({
      {"probe: {at: §[0, 0, 0]}", "needs 2 numbers"},
      {"probe: {at: §[]}", "needs 2 numbers"},
      {"probe: {at: [[0, 0], §[1]]}", "needs 2 numbers"},
      {"probe: {at: §[[0, 0], [1, 1]], to: [1, 0]}", "give one point"},
      {"probe: {at: [0, 0], count: §5}", "give its end"},
      {"probe: {at: [0, 0], to: §[1e5, 0]}", "check the units"},
      {"probe: {at: [0, 0], labels: §[a, b]}", "2 labels for 1"},
      {"probe: {at: [0, 0], labels: [§a b]}", "letters, digits"},
      {"probe: {at: §[[0, 0], [1, 0]], labels: [a, a]}", "two columns"},
      {"probe: {at: [0, 0], fields: [§presure]}", "'pressure'"},
      {"probe: {at: [0, 0], follow: §water}", "no one motion"},
      {"gauge: {at: [0, 0], follow: §tnak}", "'tank'"},
      {"gauge: {at: [0, 0], direction: §[0, 0]}", "not be zero"},
  }));
  check_refusal(pool("  - " + stage), {}, cause);
}

TEST_CASE("Probes and gauges move and turn with the group that they follow") {
  // Half a radian about the middle of the surface, and 0.1 m to the right, by the end.
  LoggedScene scene;
  scene
      .load(R"(
dimensions: 2
spacing: 0.02
end_time: 1
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [1, 0.5]}], initial: {dye: x + 10 * y}}
  arm:
    kind: wall
    fill: [box: {min: [0.5, 0.7], max: [0.56, 0.76]}]
    motion: {translation: [0.1 * t, 0], rotation: {center: [0.5, 0.5], angle: 0.5 * t}}
stages:
  - integrate: {time_step: 0.25}
  - probe: {at: [0.5, 0.2], follow: arm, fields: [dye, position], every: step}
  - gauge: {at: [0.5, 0.2], follow: arm, length: 0.45, every: step}
)")
      .run();
  CHECK(scene.warnings.empty());
  auto probe = read_table(scene.folder / "out/probe.csv");
  auto gauge = read_table(scene.folder / "out/gauge.csv");
  REQUIRE(probe["time"].size() >= 5);
  for (std::size_t row = 0; row < probe["time"].size(); ++row) {
    const double time = probe["time"][row];
    const double x = 0.5 + 0.1 * time + 0.3 * std::sin(time / 2);
    CHECK(probe["position_x"][row] == Approx(x));
    CHECK(probe["dye"][row] == Approx(x + 10 * (0.5 - 0.3 * std::cos(time / 2))));
    CHECK(gauge["height"][row] == Approx(0.3).margin(0.001));
  }
}

TEST_CASE("A probe that stays in place sees a wall arrive") {
  auto table = table_of(R"(
dimensions: 2
spacing: 0.02
end_time: 1
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [1, 0.5]}]}
  lid: {kind: wall, fill: [box: {min: [0, 0.8], max: [1, 0.86]}], motion: {translation: [0, -0.3 * t]}}
stages: [integrate: {time_step: 0.5}, probe: {at: [0.5, 0.5], every: step}]
)",
                        "probe");
  CHECK(table["wet"].front() == Approx(0.5).margin(0.01));
  CHECK(table["wet"].back() == 1);
}
