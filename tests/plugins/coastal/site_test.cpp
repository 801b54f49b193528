// Terrains, floods and rough beds.
#include <fmt/format.h>

#include <numbers>

#include "plugins/solids/written_run.hpp"
#include "support/command_run.hpp"
#include "support/logged_scene.hpp"
#include "support/refusals.hpp"

using namespace sphagnum;

namespace {

/// Two bowls at map coordinates, with a ridge between them. Each is z = (r / 4 m)^2 deep down.
std::string bowls(const std::string& missing = "") {
  std::string text =
      "ncols 48\nnrows 24\nxllcorner 600000\nyllcorner 5100000\ncellsize 0.5\nNODATA_value -1\n";
  for (int row = 0; row < 24; ++row) {
    for (int column = 0; column < 48; ++column) {
      const double radius = std::hypot(0.5 * (column % 24) - 5.75, 0.5 * row - 5.75);
      text += row == 8 && column == 9 && !missing.empty() ? missing
                                                          : fmt::format("{:.4f}", 100 + radius * radius / 16);
      text += column < 47 ? " " : "\r\n";
    }
  }
  return text;
}

std::string lake_scene(const std::string& flood, const std::string& terrain = "file: bowls.asc") {
  return fmt::format(R"(dimensions: 3
spacing: 0.25
gravity: [0, 0, -9.81]
end_time: 1
groups:
  lake: {{kind: fluid, density: 1000, fill: [flood: {{{}}}]}}
  ground: {{kind: wall, fill: [terrain: {{{}}}]}}
stages:
  - totals: {{fields: velocity}}
)",
                     flood, terrain);
}

double value_in(const TableRow& row, const std::string& name) {
  return std::map(row.begin(), row.end()).at(name);
}

}  // namespace

TEST_CASE("a flood fills the one bowl of a terrain that it reaches, and rests there") {
  LoggedScene scene;
  scene.folder.write("bowls.asc", bowls(GENERATE("", "-1")));
  Simulation simulation = scene.load(lake_scene("from: [600018, 5100006, 120], level: 101.5"));
  simulation.run();
  const TableRow row = simulation.latest_row("totals");
  // A paraboloid holds half of its cylinder.
  CHECK(value_in(row, "mass") == Approx(1000 * std::numbers::pi * 16 * 1.5 * 1.5 / 2).epsilon(0.02));
  CHECK(value_in(row, "center_x") == Approx(600018).epsilon(0).margin(0.02));
  CHECK(value_in(row, "center_z") == Approx(101).epsilon(0).margin(0.02));
  CHECK(value_in(row, "velocity_mean") < 0.01 * std::sqrt(gravity * 1.5));
  if (!scene.warnings.empty())
    CHECK_THAT(scene.warnings, says("1 of the 1152 cells") && says("row 9 and column 10"));
}

TEST_CASE("a GeoTIFF gives the ground that its ASCII grid gives, and one in degrees is refused") {
  LoggedScene scene;
  scene.folder.write("bowls.asc", bowls());
  REQUIRE(shell(scene.folder.path(),
                "gdal_translate -a_srs EPSG:32632 -co COMPRESS=DEFLATE bowls.asc metres.tif && "
                "gdalwarp -t_srs EPSG:4326 metres.tif degrees.tif")
              .status == 0);
  const auto ground = [&](const std::string& file) {
    return scene.load(lake_scene("from: [600006, 5100006, 101], level: 101", "file: " + file))
        .read("ground", "position");
  };
  CHECK(ground("metres.tif") == ground("bowls.asc"));
  CHECK_THROWS_WITH(ground("degrees.tif"), says("scene.yaml:8:") && says("degrees of longitude"));
  CHECK_THROWS_WITH(ground("scene.yaml"), says("cannot be read as a raster"));
}

TEST_CASE("a flood that nothing holds says so") {
  LoggedScene scene;
  scene.folder.write("bowls.asc", bowls());
  CHECK_THROWS_WITH(scene.load(lake_scene("from: [600018, 5100006, 99.8], level: 101")),
                    says("lies in a solid"));
  CHECK_THROWS_WITH(scene.load(lake_scene("from: [18, 6, 101], level: 101")), says("outside all solids"));
  scene.load(lake_scene("from: [600018, 5100006, 101], level: 102.6"));
  CHECK_THAT(scene.warnings, says("no solid holds this flood"));
}

TEST_CASE("a river on a rough slope carries what the logarithmic law gives") {
  const CommandRun run("validation/rough_slope.yaml",
                       "--set dp=0.03 --set slope=0.02 --set roughness=0.03 --set duration=30");
  // The discharge goes with the depth to the power of 1.7, so this holds the depth to 10 %.
  const double speed = std::sqrt(gravity * 0.02 * 0.3) / 0.41 * (std::log(30 * 0.3 / 0.03) - 1);
  CHECK(run.column("section", "discharge").back() == Approx(0.3 * speed).epsilon(0.15));
}

TEST_CASE("a depth for a level, a roughness in the wrong unit and a log at the outlet are warned of") {
  const auto river = [](const char* level, const char* more) {
    return fmt::format(R"(dimensions: 2
spacing: 0.04
gravity: [0, -9.81]
end_time: 1.5
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [0, 50], max: [1, 50.24]}}], initial: {{velocity: [0.5, 0]}}}}
  bed: {{kind: wall, fill: [tank: {{min: [0, 50], max: [1, 50.48]}}]}}
  log: {{kind: body, density: 500, fill: [box: {{min: [0.52, 50.16], max: [0.76, 50.32]}}]}}
stages:
  - inlet: {{from: [0, 50], to: [0, 50.48], direction: [1, 0], velocity: [0.5, 0], level: 50.24}}
  - outlet: {{from: [1, 50], to: [1, 50.48], direction: [1, 0], level: {}}}
{})",
                       level, more);
  };
  LoggedScene scene;
  Simulation simulation = scene.load(river("50.24", ""));
  CHECK(scene.warnings.empty());
  simulation.run();
  CHECK_THAT(scene.warnings, says("'log' has reached this opening"));
  LoggedScene mistaken;
  mistaken.load(river("0.24", "  - viscosity: {kinematic: 1e-6, roughness: 30}\n"));
  CHECK_THAT(mistaken.warnings, says("stays 49.8 m or more below the opening") && says("750 spacings"));
}
