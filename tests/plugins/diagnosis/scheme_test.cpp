// The parts of a scheme that plugins replace, and the methods of `integrate`.
#include "small_tank.hpp"

TEST_CASE("A plugin named as a part of the scheme takes its place, listed or not") {
  const auto [scheme, part] = GENERATE(std::pair("wcsph: {sound_speed: 30}", "momentum"),
                                       std::pair("integrate: {time_step: 0.001}", "gravity"));
  for (const char* stages : {"", part}) {
    LoggedScene scene;
    sphagnum::Simulation simulation =
        SmallTank{.head = "gravity: [0, -9.81]\nend_time: 0.01",
                  .water = "fill: [box: {min: [0.2, 0.4], max: [0.25, 0.45]}]",
                  .scheme = scheme,
                  .stages = stages,
                  .plugin = fmt::format("name: {}\nbefore: i.acceleration += gravity / 2", part)}
            .load(scene);
    simulation.run();
    CHECK(simulation.read("water", "velocity")[1] == Approx(-0.01 * 9.81 / 2));
    CHECK_THAT(scene.notices, says(fmt::format("replaces the part '{}'", part)));
  }
}

TEST_CASE("A copy of each part of wcsph acts on the same groups and neighbours, and only once") {
  const auto pipeline = [](const std::string& part, const std::string& options, bool is_listed) {
    SmallTank tank{.scheme = fmt::format("wcsph: {{sound_speed: 30, {}}}", options),
                   .stages = "viscosity: {kinematic: 0.01}, " + (is_listed ? part : "")};
    if (part == "momentum") {
      tank.plugin = R"(
name: momentum
before: i.acceleration += gravity
pair: i.acceleration -= j.mass * (i.pressure + j.pressure) / (i.density * j.density) * grad_w)";
    } else if (!part.empty()) {
      tank.plugin = sphagnum::read_file(project_file("plugins/schemes/wcsph/" + part + ".yaml"));
    }
    LoggedScene scene;
    const std::string code = tank.load(scene).generated_code();
    CHECK(scene.warnings.empty());
    CHECK(part.empty() == (scene.notices.find("replaces the part") == std::string::npos));
    return code;
  };
  for (const auto& [part, options] :
       std::vector<std::pair<std::string, std::string>>{{"momentum", ""},
                                                        {"continuity", "walls: dynamic"},
                                                        {"summation", "density: summation"},
                                                        {"extrapolated_walls", ""},
                                                        {"dynamic_walls", "walls: dynamic"},
                                                        {"no_slip", ""}}) {
    CAPTURE(part);
    const std::string own = pipeline("", options, false);
    CHECK((pipeline(part, options, false) == own));
    CHECK((pipeline(part, options, true) == own));
  }
}

TEST_CASE("Groups that a replacement leaves out keep the scheme's own part") {
  LoggedScene scene;
  sphagnum::Simulation simulation =
      SmallTank{
          .more_groups = "oil: {kind: fluid, density: 800, fill: [box: {min: [0, 0.5], max: [0.5, 0.6]}]}",
          .stages = "equation_of_state: {groups: oil}",
          .plugin = "name: equation_of_state\nbefore: i.pressure = 7"}
          .load(scene);
  CHECK(misses(simulation.read("oil", "pressure"), {7}, 0) == 0);
  CHECK(simulation.read("water", "pressure")[0] == Approx(9.81 * (0.475 * 1000 + 0.1 * 800)).epsilon(0.02));
}

TEST_CASE("`integrate` is semi-implicit for position and velocity, and forward Euler for other fields") {
  sphagnum::Simulation simulation = load_scene(R"(
dimensions: 2
spacing: 2
end_time: 1
groups:
  bead: {kind: points, fill: [box: {min: 0, max: [2, 2]}], initial: {u: 1, p: 1}}
stages: [integrate: {time_step: 0.01}, springs]
)",
                                               {R"(
name: springs
fields: {u: {rate: u_rate}, v: {rate: v_rate}, p: {}, q: {rate: q_rate}}
before: |
  i.acceleration.x -= 100 * i.position.x
  i.u_rate += i.v
  i.v_rate -= 100 * i.u
  i.q_rate -= 100 * i.p
step: i.p += dt * i.q
)"});
  simulation.run();
  const auto value = [&](const char* field) { return simulation.read("bead", field)[0]; };
  // Forward Euler multiplies the energy by 1 + (omega dt)^2 in each step.
  CHECK(std::pow(value("u"), 2) + std::pow(value("v") / 10, 2) == Approx(std::pow(1.01, 100)).epsilon(1e-4));
  // Semi-implicit Euler conserves x^2 + (v / omega)^2 - dt x v.
  const auto invariant = [](double x, double v) { return x * x + v * v / 100 - 0.01 * x * v; };
  CHECK(invariant(value("position"), value("velocity")) == Approx(1).epsilon(1e-4));
  CHECK(invariant(value("p"), value("q")) == Approx(1).epsilon(1e-4));
}
