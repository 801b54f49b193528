// Drops that rest, swing and wet a wall. tools/validate has the long and fine forms of these.
#include <fmt/format.h>

#include <numbers>

#include "flow_run.hpp"
#include "support/refusals.hpp"

using namespace sphagnum;

namespace {

std::string drop_with(const std::string& stages) {
  return fmt::format(R"(
dimensions: 2
spacing: 0.02
groups:
  water: {{kind: fluid, density: 1000, fill: [sphere: {{center: [0, 0], radius: 0.2}}]}}
  air: {{kind: fluid, density: 1}}
  floor: {{kind: wall, fill: [box: {{min: [-1, -0.4], max: [1, -0.3]}}]}}
stages: [{}]
)",
                     stages);
}

/// The height of the centre of a circular segment, whose area is that of half a disc of the radius 0.5.
double center_of_cap(double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  const double share = angle - std::sin(angle) * std::cos(angle);
  return std::sqrt(std::numbers::pi / 8 / share) *
         (2 * std::pow(std::sin(angle), 3) / (3 * share) - std::cos(angle));
}

}  // namespace

TEST_CASE("A drop has Laplace's pressure, with or without a fluid around it") {
  FlowRun enclosed = validation_run("drop_2d", {{"half_box", "0.3"}, {"duration", "0.4"}});
  CHECK(enclosed.settled("drop", "pressure_mean") - enclosed.settled("outer", "pressure_mean") ==
        Approx(5).epsilon(0.03));
  CHECK(enclosed.last("fastest", "speed") < 0.02);
  CHECK(validation_run("free_drop_3d", {{"dp", "0.025"}, {"duration", "0.2"}})
            .settled("drop", "pressure_mean") == Approx(10).epsilon(0.03));
}

TEST_CASE("A drop swings with Rayleigh's period, and does not gain") {
  Parameters parameters{
      {"dp", "0.00625"}, {"size", "0.1"}, {"kinematic", "0"}, {"rate", "3.9"}, {"duration", "0.21"}};
  const bool has_air = GENERATE(false, true);
  if (has_air) parameters.insert({{"outer_density", "0.001"}, {"half_box", "0.15"}});
  FlowRun run = validation_run(has_air ? "drop_2d" : "free_drop_2d", parameters);
  CHECK(period_of(run.column("stretch", "time"), run.column("stretch", "elongation")) ==
        Approx(0.08116).epsilon(0.03));
  // The elongation is twice the radius's swing.
  CHECK(std::ranges::max(run.column("stretch", "elongation")) == Approx(2 * 3.9 / 77.4).epsilon(0.05));
}

TEST_CASE("A drop meets a slanted wall at the contact angle") {
  const auto [scene, angle] = GENERATE(table<const char*, double>(
      {{"free_sessile_drop", 45}, {"free_sessile_drop", 135}, {"sessile_drop", 135}}));
  FlowRun run = validation_run(scene, {{"angle", std::to_string(angle)}, {"slant", "20"}, {"duration", "4"}});
  const double slant = std::numbers::pi / 9;
  const double height =
      std::cos(slant) * run.last("drop", "center_y") - std::sin(slant) * run.last("drop", "center_x");
  CHECK(height > center_of_cap(angle - 5));
  CHECK(height < center_of_cap(angle + 5));
  CHECK(run.warnings.empty());
}

TEST_CASE("A contact line pulls on the plate, so that the plate bears only the drop's weight") {
  FlowRun run("puddle");
  // The pressure alone would add twice the tension.
  CHECK(-run.settled("force", "force_y") ==
        Approx(gravity * run.last("water", "mass")).margin(0.1 * 2 * 0.072));
}

TEST_CASE("Surface tension refuses what it cannot mean") {
  const auto check = [](const std::string& keys, const std::string& remedy) {
    check_refusal(drop_with(fmt::format("flow, surface_tension: {{coefficient: 1, {}}}", keys)), {}, remedy);
  };
  check("between: water, contact_angle: §45", "write 'radians(45)'");
  check("between: water, contact_angle: §60 + 0 * x", "write 'radians(60)'");
  check("between: §[water, water]", "two different fluids");
  check("between: [water, §floor]", "'floor' is no fluid");
  check_refusal(drop_with("wcsph: {sound_speed: 9}, §surface_tension: {between: water, coefficient: 1}"), {},
                "needs the scheme flow");
  check_refusal(drop_with("flow, surface_tension: {between: [water, air], coefficient: 1}, "
                          "§surface_tension: {between: [air, water], coefficient: 2}"),
                {}, "has a tension already");
}
