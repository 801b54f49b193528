// Scenes with `refine`, against theory. tools/validate has the long forms of these, and compares them with
// one spacing everywhere.
#include <numbers>
#include <set>

#include "flow_run.hpp"
#include "support/refusals.hpp"

using namespace sphagnum;

namespace {

/// One of scenes/validation, with a `refine`.
Simulation refined_scene(const std::string& name, const std::string& refine, const Parameters& parameters) {
  const std::filesystem::path path = project_file("scenes/validation/" + name + ".yaml");
  return {test_plugins(),
          Source{path.native(), read_file(path) + "refine: " + refine},
          {.parameters = parameters, .device = test_device()}};
}

double latest(Simulation& simulation, const std::string& table, const std::string& column) {
  const TableRow row = simulation.latest_row(table);
  return std::ranges::find(row, column, &TableRow::value_type::first)->second;
}

std::string pool_with(const std::string& refine, const std::string& group = "",
                      const std::string& stages = "[]") {
  return "version: 1\ndimensions: 2\nspacing: 0.05\ngravity: [0, -9.81]\nend_time: 1\nrefine: " + refine +
         "\ngroups:\n  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [2, 0.5]}]}\n"
         "  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [2, 1]}]}\n  " +
         group + "\nstages: " + stages;
}

}  // namespace

TEST_CASE("Water and a log rest across the edges of two levels, and nothing is counted twice") {
  FlowRun run("refined_beach");
  // The log is two coarse particles deep, and their error tilts it and starts a wave.
  const double slack = 0.2 * 0.04;
  for (const auto& [place, depth, spacing] :
       {std::tuple{"coarse", 0.3, 0.04}, {"middle", 0.3, 0.02}, {"fine", 0.15, 0.01}}) {
    CHECK(run.settled("probe", std::string("pressure_") + place) ==
          Approx(1000 * gravity * depth).margin(1000 * gravity * slack));
    CHECK(run.last("probe", std::string("spacing_") + place) == Approx(spacing));
  }
  const double slope = 0.7 / 1.8;
  CHECK(run.settled("gauge", "height") == Approx(0.5).margin(slack));
  const double area = 0.5 * 0.6 + 0.5 * 0.5 / slope / 2;
  CHECK(run.settled("force", "force_y") == Approx(-1000 * gravity * area).epsilon(0.01));
  CHECK(run.last("water", "mass") == Approx(1000 * (area - 0.6 * 0.08)).epsilon(0.002));
  CHECK(std::abs(run.change("water", "mass")) < 1e-3);
  CHECK(run.settled("log", "center_y") == Approx(0.5).margin(0.004));
  CHECK(run.warnings.empty());

  const std::vector<Id> ids = run.simulation.ids("water");
  CHECK(std::set(ids.begin(), ids.end()).size() == ids.size());
  const Numbers positions = run.simulation.read("water", "position");
  const Numbers spacings = run.simulation.read("water", "spacing");
  for (std::size_t k = 0; k < spacings.size(); ++k) {
    const double x = positions[2 * k];
    if (x > 1.01 && x < 1.23 && positions[2 * k + 1] > 0.33) REQUIRE(spacings[k] == Approx(0.01));
  }
  CHECK_THAT(run.simulation.summary(), says("level 2: spacing 0.01 m"));
}

TEST_CASE("An edge in shallow water drives no current") {
  FlowRun run("refined_shallows");
  const double speed = std::sqrt(2 * run.settled("totals", "kinetic_energy") / run.last("totals", "mass"));
  CHECK(speed < 0.002 * std::sqrt(gravity * 0.3));
}

TEST_CASE("Vortices and a dye drift through a zone that a periodic edge crosses") {
  Simulation simulation = refined_scene("dyed_vortices", "[box: {min: [0.8, 0.3], max: [1.15, 0.7]}]",
                                        {{"dp", "0.025"}, {"drift", "1"}, {"duration", "1"}});
  const double dye = latest(simulation, "fluid", "dye_mean");
  simulation.advance_to(1);
  const double exact = std::exp(-8 * std::numbers::pi * std::numbers::pi / 100) / std::numbers::sqrt2;
  CHECK(latest(simulation, "vortex_error", "strength") == Approx(exact).epsilon(0.02));
  CHECK(latest(simulation, "vortex_error", "error") < 0.013 * exact);
  CHECK(latest(simulation, "fluid", "mass") == Approx(1).epsilon(1e-5));
  CHECK(latest(simulation, "fluid", "dye_mean") == Approx(dye).epsilon(0.005));
  CHECK(latest(simulation, "fluid", "dye_min") >= 0);
  CHECK_THROWS_WITH(simulation.remove_particles("fluid", {0}), says("refined scene"));
}

TEST_CASE("Sections on and beside an edge count what has passed") {
  FlowRun run("refined_dam_break");
  for (const std::string place : {"before", "on", "behind"}) {
    REQUIRE(run.last(place, "volume") > 0.02);
    CHECK(1000 * run.last(place, "volume") == Approx(run.last("beyond_" + place, "mass")).epsilon(0.01));
  }
}

TEST_CASE("Boxes that cannot work are refused, with the remedy") {
  check_refusal(pool_with("[box: §{min: [1, 0], max: [1.1, 0.5]}]"), {}, "make it 0.2 m or more");
  check_refusal(pool_with("[box: {min: [0.2, 0], max: [0.8, 1]}, box: §{min: [0.9, 0], max: [1.5, 1]}]"), {},
                "leave 0.4 m or more between them");
  check_refusal(pool_with("[{box: {min: [1, 0], max: [1.5, 0.5]}, levels: §5}]"), {}, "4");
  check_refusal(pool_with("[{box: {min: [1, 0], max: [1.5, 0.5]}, follow: §tank}]"), {}, "name a body");
  check_refusal(pool_with("[box: §{min: [1, 0], max: [1.5, 0.5]}]", "", "[wcsph: {sound_speed: 30}]"), {},
                "needs the scheme flow");
}

TEST_CASE("What cannot be refined is refused by name") {
  const auto refuses = [](const std::string& group, const std::string& cause) {
    check_refusal(pool_with("[box: {min: [1, 0], max: [1.5, 0.5]}]",
                            "§other: {" + group + ", fill: [box: {min: [0.2, 0.5], max: [0.6, 0.9]}]}"),
                  {}, cause);
  };
  refuses("kind: fluid, density: 1.2", "'other' is a gas");
  refuses("kind: elastic, density: 900, youngs_modulus: 1e6, poisson_ratio: 0.3", "of the kind 'elastic'");
  refuses("kind: soil, density: 2000, youngs_modulus: 1e6, poisson_ratio: 0.3, friction_angle: 30",
          "of the kind 'soil'");
  refuses("kind: points", "of the kind 'points'");
}

TEST_CASE("A map of the user's own may still be called refine") {
  CHECK(load_scene("version: 1\ndimensions: 2\nspacing: 0.1\nrefine: &shape {min: [0, 0], max: [1, 1]}\n"
                   "groups: {cloud: {kind: points, fill: [box: *shape]}}")
            .count("cloud") == 100);
}
