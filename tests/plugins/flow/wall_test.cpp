// Fluid at walls that lie across the lattice, against mechanics and hydrostatics.
#include "flow_run.hpp"

namespace {

double speed_of_water(FlowRun& run) {
  return std::hypot(run.last("water", "momentum_x"), run.last("water", "momentum_y")) /
         run.last("water", "mass");
}

}  // namespace

TEST_CASE("Water slides down a slope as if nothing touched it, however the scene is turned") {
  FlowRun run("slide", {{"turn", GENERATE("0", "17 * pi / 180")}});
  CHECK(speed_of_water(run) == Approx(0.8 * gravity / std::sqrt(10)).epsilon(0.01));
}

TEST_CASE("Fast water on a gentle slope gains speed") {
  FlowRun run("slide", {{"n", "20"}, {"speed", "2"}, {"duration", "0.6"}});
  CHECK(speed_of_water(run) - 2 == Approx(0.6 * gravity / std::sqrt(401)).epsilon(0.1));
}

TEST_CASE("Water starts at rest against a beach, with its true volume, level and pressure") {
  const double run_for_rise = GENERATE(3.0, 1.7);
  FlowRun run("beach", {{"n", std::to_string(run_for_rise)}});
  const double mass = 1000 * 0.4 * (0.4 + run_for_rise * 0.2);
  CHECK(run.last("water", "mass") == Approx(mass).epsilon(0.003));
  CHECK(-run.settled("load", "force_y") == Approx(gravity * mass).epsilon(0.003));
  CHECK(run.settled("probe", "pressure") == Approx(1000 * gravity * 0.3).epsilon(0.003));
  CHECK(run.settled("shore", "height") / std::hypot(run_for_rise, 1) == Approx(0.4).margin(0.02 / 4));
  const double rms_speed = std::sqrt(2 * std::ranges::max(run.column("water", "kinetic_energy")) / mass);
  CHECK(rms_speed < 0.002 * std::sqrt(gravity * 0.4));
}

TEST_CASE("Drops and films neither gain energy nor enter a wall") {
  const bool is_film = GENERATE(false, true);
  FlowRun run("spill",
              is_film ? Parameters{{"width", "0.1"}, {"height", "0.1"}, {"speed", "0"}} : Parameters{});
  const Numbers energies = run.energies({"water"});
  CHECK(std::ranges::max(energies) < 1.001 * energies.front());
  // Nothing brakes them on the crest, so they fall off it.
  CHECK(run.last("water", "center_y") < 0.4);
  CHECK(std::ranges::min(run.column("water", "min_x")) > 0);
  CHECK(std::ranges::min(run.column("water", "min_y")) > 0);
  CHECK(std::ranges::max(run.column("water", "max_x")) < 0.8);
}

TEST_CASE("A violent flow in a closed box gains no energy, keeps its volume, and leaves nothing on the lid") {
  FlowRun run("closed_box");
  CHECK(greatest_rise(run.energies({"water"})) < 0.001);
  CHECK(std::ranges::max(run.column("water", "max_y")) > 0.68);
  CHECK(run.last("water", "max_y") < 0.3);
  CHECK(2 * run.last("water", "center_y") == Approx(0.45 * 0.6 / 1.2).margin(0.03 / 2));
  CHECK(run.warnings.empty());
}

TEST_CASE("A tank that accelerates holds its water as gravity would") {
  FlowRun run("lifted_tank");
  CHECK(run.settled("probe", "pressure") == Approx(1000 * gravity * 0.3).epsilon(0.01));
  CHECK(run.last("level", "height") == Approx(0.3).margin(0.02 / 4));
}

TEST_CASE("Two fluids rest on each other, and an atmosphere adds to the pressure but not to the force") {
  const double air = GENERATE(0.0, 101325.0);
  FlowRun run("oil_on_water", {{"air", std::to_string(air)}});
  const double pressure = gravity * 0.2 * (1000 + 800);
  CHECK(run.settled("probe", "pressure") - air == Approx(pressure).epsilon(0.005));
  CHECK(-run.settled("load", "force_y") == Approx(0.3 * pressure).epsilon(0.005));
  CHECK(run.last("oil", "center_y") == Approx(0.3).margin(0.002));
}

TEST_CASE("Neither a turn of a channel nor a pressure added at both of its ends changes the flow") {
  const auto peak = [](const Parameters& parameters) {
    FlowRun run("channel", parameters);
    return std::hypot(run.settled("probe", "velocity_x"), run.settled("probe", "velocity_y"));
  };
  const double straight = peak({});
  CHECK(straight == Approx(0.1).epsilon(0.05));
  CHECK(peak({{"turn", "17 * pi / 180"}}) == Approx(straight).epsilon(0.02));
  CHECK(peak({{"added", "15"}}) == Approx(straight).epsilon(0.02));
}

TEST_CASE("A tank drains through a free outlet as through a sharp slot") {
  FlowRun run("drain");
  const Numbers masses = run.column("water", "mass");
  const double depth = (masses[1] + masses[2]) / 2 / (1000 * 0.2);
  // Kirchhoff's contraction, pi / (pi + 2).
  CHECK((masses[1] - masses[2]) / 0.2 ==
        Approx(0.611 * 1000 * 0.024 * std::sqrt(2 * gravity * depth)).epsilon(0.08));
}

TEST_CASE("Viscous fluid that turns with its drum puts no torque on it") {
  FlowRun run("drum");
  // The Laplacian alone would give 2 pi R^2 times the viscosity and the spin, or 0.63 N m/m.
  CHECK(std::abs(run.settled("load", "torque")) < 0.02);
}
