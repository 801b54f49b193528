// Soils that stand, slide and bear. tools/validate has the long and fine forms of these.
#include <fmt/format.h>

#include <numbers>

#include "flow_run.hpp"
#include "support/refusals.hpp"

using namespace sphagnum;

TEST_CASE("A slope stands 3 degrees below its angle of friction, and slides 3 degrees above") {
  CHECK(validation_run("long_slope", {{"duration", "2"}}).last("totals", "displacement_max") < 1e-3);
  FlowRun steep = validation_run("long_slope", {{"incline", "23"}, {"duration", "2"}});
  const double incline = 23 * std::numbers::pi / 180;
  // With no dilation, the friction of a flowing soil is the sine of its angle.
  const double acceleration =
      gravity * (std::sin(incline) - std::sin(std::numbers::pi / 9) * std::cos(incline));
  CHECK(steep.last("totals", "velocity_x_mean") == Approx(2 * acceleration).epsilon(0.15));
}

TEST_CASE("A granular column collapses to the measured heap, and stays") {
  FlowRun run = validation_run("granular_column", {{"dp", "0.005"}, {"duration", "1.5"}});
  // Bui et al. (2008) found a height of 47 mm at 0.2 m, and the toe at 0.44 m.
  CHECK((run.last("surface", "height_9") + run.last("surface", "height_10")) / 2 ==
        Approx(0.047).margin(0.005));
  CHECK(run.last("surface", "height_17") > 0.003);
  CHECK(run.last("surface", "height_24") < 0.003);
  CHECK(run.last("stillness", "farthest") < 0.1 * 0.005);
}

TEST_CASE("A pillar in 3-D bears its weight up to Mohr and Coulomb's unconfined strength") {
  const double angle = 20 * std::numbers::pi / 180;
  const double needed = 2000 * gravity * 0.8 * (1 - std::sin(angle)) / (2 * std::cos(angle));
  const auto sinking = [&](double share) {
    return -FlowRun("clay_pillar", {{"cohesion", std::to_string(share * needed)}})
                .last("totals", "displacement_z_min");
  };
  CHECK(sinking(1.1) < 0.01);
  CHECK(sinking(0.6) > 0.05);
}

TEST_CASE("A footing on clay meets Prandtl's bearing pressure, and throws no soil out") {
  FlowRun run("footing");
  CHECK(run.settled("footing", "force_y") == Approx((2 + std::numbers::pi) * 2e4 * 2).epsilon(0.15));
  CHECK(std::ranges::max(run.column("totals", "velocity_max")) < 1);
}

TEST_CASE("A low cut in clay only settles, though its crest is in tension") {
  FlowRun run("clay_cut");
  CHECK(run.last("totals", "displacement_max") < 2e-3);
  CHECK(run.warnings.empty());
}

TEST_CASE("A soil whose modulus is in MPa, or whose density is in g/cm3, is warned of") {
  CHECK_THAT(FlowRun("clay_cut", {{"modulus", "12"}}).warnings, says("too soft for its own weight"));
  CHECK_THAT(FlowRun("clay_cut", {{"heaviness", "1.8"}}).warnings, says("write 1800"));
}

TEST_CASE("A bed of sand bears water and a block, and passes their weight on to the floor") {
  FlowRun run("sea_bed");
  const double block = 0.16 * 0.08;
  CHECK(-run.settled("tank", "force_y") ==
        Approx(gravity * (0.12 * 1800 + (0.12 - block) * 1000 + block * 2400)).epsilon(0.01));
  CHECK(run.last("block", "center_y") == Approx(0.24).margin(0.005));
  CHECK(std::ranges::min(run.column("water", "min_y")) > 0.2);
  CHECK(-run.settled("deep", "stress_yy") == Approx(gravity * (0.1 * 1800 + 0.2 * 1000)).epsilon(0.1));
}

TEST_CASE("Ground between two terrains bears many bodies and a mat") {
  FlowRun run("rocks_on_ground");
  const double ground = 1800 * 0.5 * (0.4 + 0.8 + 0.7 + 0.4);
  CHECK(run.last("ground", "mass") == Approx(ground).epsilon(0.005));
  CHECK(-run.settled("bedrock", "force_y") == Approx(gravity * (ground + 3 * 130 + 132)).epsilon(0.01));
  CHECK(run.last("rocks", "center_y") == Approx((1.1 + 1.1 + 1.3) / 3).margin(0.025));
}

TEST_CASE("A soil refuses impossible constants at their place") {
  const auto check = [](const std::string& keys, const std::string& remedy) {
    check_refusal(fmt::format(R"(
dimensions: 2
spacing: 0.1
end_time: 1
groups:
  sand: {{kind: soil, density: 1800, youngs_modulus: 1e6, poisson_ratio: 0.3, fill: [box: {{min: [0, 0], max: [1, 1]}}], {}}}
)",
                              keys),
                  {}, remedy);
  };
  check("friction_angle: §0.52", "write degrees(0.52)");
  check("friction_angle: §90", "friction_angle");
  check("friction_angle: §0", "make it a fluid");
  check("friction_angle: 30, dilation_angle: §35", "cannot exceed");
  check("friction_angle: 30, cohesion: §-1", "cohesion");
}
