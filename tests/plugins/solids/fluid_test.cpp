// Solids in fluid, against hydrostatics and the balance of momentum.
#include <fmt/format.h>

#include "support/refusals.hpp"
#include "written_run.hpp"

using namespace sphagnum;

namespace {

/// 0.3 m of water in a tank 0.6 m wide, with a body.
std::string pond(const std::string& body, const char* walls = "extrapolated") {
  return fmt::format(R"(
parameters: {{dp: 0.02}}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: 1.5
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [0, 0], max: [0.6, 0.3]}}]}}
  float: {{kind: body, {}}}
  tank: {{kind: wall, fill: [tank: {{min: [0, 0], max: [0.6, 0.5]}}]}}
stages:
  - wcsph: {{sound_speed: 25, walls: {}}}
  - artificial_viscosity: {{alpha: 0.1}}
  - density_diffusion
  - totals: {{name: float, of: float, every: 0.01}}
  - force: {{name: lift, of: float, every: 0.01}}
)",
                     body, walls);
}

/// A plate that is pushed into a bed of water.
std::string pushed_plate(const std::string& more_stages) {
  return R"(
dimensions: 2
spacing: 0.01
gravity: [0, -9.81]
end_time: 0.15
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.2, 0.1]}]}
  plate: {kind: wall, fill: [box: {min: [0.06, 0.1], max: [0.14, 0.2]}], motion: {translation: [0, -1.5 * t^2]}}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [0.2, 0.2]}]}
stages:
  - wcsph: {sound_speed: 15}
  - artificial_viscosity: {alpha: 0.1}
  - density_diffusion
)" + more_stages;
}

}  // namespace

TEST_CASE("Still water presses on a side and on the floor with its weight, however thick they are") {
  const WrittenRun run(R"(
parameters: {layers: 3, thick: layers * 0.02}
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 1
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [1, 0.5]}]}
  left: {kind: wall, fill: [box: {min: [-thick, -thick], max: [0, 0.6]}]}
  right: {kind: wall, fill: [box: {min: [1, -thick], max: [1 + thick, 0.6]}]}
  floor: {kind: wall, fill: [box: {min: [0, -thick], max: [1, 0]}]}
stages:
  - wcsph: {sound_speed: 30}
  - artificial_viscosity: {alpha: 0.1}
  - density_diffusion
  - force: {name: side, of: right, about: [1, 0], every: 0.005}
  - force: {name: floor, of: floor, every: 0.005}
)",
                       {{"layers", GENERATE("3", "6")}});
  CHECK(run.settled("side", "force_x") == Approx(1226).epsilon(0.02));
  CHECK(run.settled("floor", "force_y") == Approx(-4905).epsilon(0.02));
  // The centre of pressure is a third of the way up.
  CHECK(run.settled("side", "torque") == Approx(-1226 * 0.5 / 3).epsilon(0.02));
}

TEST_CASE("A body as dense as water hovers in it, and a box half as dense floats half submerged") {
  const std::string spacing = GENERATE("0.02", "0.0125");
  const WrittenRun hovering(pond("density: 1000, fill: [sphere: {center: [0.3, 0.15], radius: 0.07}]"),
                            {{"dp", spacing}});
  CHECK(hovering.settled("lift", "force_y") ==
        Approx(hovering.last("float", "mass") * gravity).epsilon(0.02));
  // A lift that was 2 % off would have moved it by 0.1 m.
  CHECK(hovering.last("float", "center_y") == Approx(0.15).margin(0.03));

  const WrittenRun floating(pond("density: 500, fill: [box: {min: [0.1, 0.25], max: [0.5, 0.35]}]"),
                            {{"dp", spacing}});
  const double volume =
      static_cast<double>(floating.simulation.group("water").size()) * std::pow(std::stod(spacing), 2);
  CHECK(floating.settled("float", "center_y") ==
        Approx((volume + 0.02) / 0.6).margin(std::stod(spacing) / 2));
}

TEST_CASE("A thin plank a tenth as dense as water comes to rest on it, with either kind of wall") {
  const WrittenRun run(pond("density: 100, fill: [box: {min: [0.2, 0.28], max: [0.4, 0.34]}]",
                            GENERATE("extrapolated", "dynamic")));
  CHECK(run.settled("float", "center_y") == Approx(0.32).margin(0.02));
  CHECK(run.settled("float", "kinetic_energy") < 1.2 * 0.1 * 0.1 / 2);
  CHECK(run.settled("lift", "force_y") == Approx(1.2 * gravity).epsilon(0.1));
}

TEST_CASE("A user's term acts on a body unasked, and momentum is kept") {
  // Gathered in scratch and applied afterwards, so the reaction cannot simply be read off a pair statement.
  const std::string drag = R"(
name: drag
from: [body]
fields: {nearness: {type: real, scratch: true}, flow: {type: vector, scratch: true}}
pair: |
  i.nearness += w * j.mass / j.density
  i.flow += w * j.mass / j.density * j.velocity
after: |
  i.acceleration += 300 * (i.flow - i.nearness * i.velocity)
)";
  const WrittenRun run(R"(
dimensions: 2
spacing: 0.02
periodic: {x: [0, 0.3], y: [0, 0.3]}
end_time: 0.6
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.3, 0.3]}]}
  sled: {kind: body, density: 2000, fill: [box: {min: [0, 0.1], max: [0.3, 0.2]}], lock: [y, angle], initial: {velocity: [0.5, 0]}}
stages:
  - wcsph: {sound_speed: 5}
  - drag
  - totals: {name: sled, of: sled}
  - totals: {name: water, of: water}
)",
                       {}, {drag}, BOTH_FORMS());
  // The sled spans the range, so pressure cannot slow it; the term drags at least the rows beside it along.
  CHECK(run.last("water", "momentum_x") > 2 * 6 * 0.5 * 60 / 72);
  CHECK(run.last("sled", "momentum_x") + run.last("water", "momentum_x") == Approx(60 * 0.5).epsilon(1e-5));
}

TEST_CASE("The load on a moving plate does not depend on the lists' skin, and measuring it changes nothing") {
  const std::string force = "  - force: {name: load, of: plate, every: step}\n";
  const WrittenRun usual(pushed_plate(force));
  // More than the buoyancy at the middle of that time.
  CHECK(usual.settled("load", "force_y") > 1000 * gravity * 0.08 * 0.019);
  for (const char* skin : {"0", "0.3"}) {
    const WrittenRun other(pushed_plate(force + fmt::format("  - neighbors: {{skin: {}}}\n", skin)));
    CHECK(other.settled("load", "force_y") == Approx(usual.settled("load", "force_y")).epsilon(0.01));
  }
  CHECK(WrittenRun(pushed_plate(force)).column("load", "force_y") == usual.column("load", "force_y"));
  const WrittenRun unmeasured(pushed_plate(""));
  CHECK(largest_difference(by_id(unmeasured.simulation.group("water"), "velocity"),
                           by_id(usual.simulation.group("water"), "velocity")) == 0);
  check_refusal(pushed_plate("  - force: {of: §water}\n"), {}, "on a wall or a body");
  check_refusal(pushed_plate("  - force: {of: plate, follow: §tank}\n"), {}, "cannot be followed");
}

TEST_CASE("Water in a tank that turns slowly weighs on it along the turned axes") {
  const WrittenRun run(R"(
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 2
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [5e5, 0], max: [5e5 + 0.2, 0.1]}]}
  tank:
    kind: wall
    fill: [tank: {min: [5e5, 0], max: [5e5 + 0.2, 0.3]}]
    motion:
      rotation:
        center: [5e5 + 0.1, 0.1]
        angle: 0.2 * (1 - cos(pi * min(t, 1)))
stages:
  - wcsph: {sound_speed: 15}
  - artificial_viscosity: {alpha: 0.1}
  - density_diffusion
  - force: {name: load, of: tank, follow: tank, every: 0.005}
)");
  CHECK(run.settled("load", "force_x") == Approx(-20 * gravity * std::sin(0.4)).epsilon(0.02));
  CHECK(run.settled("load", "force_y") == Approx(-20 * gravity * std::cos(0.4)).epsilon(0.02));
}
