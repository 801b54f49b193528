// Sums over a term's particles, and its functions.
#include <cmath>

#include "own_plugins.hpp"

TEST_CASE("A term reads its globals in each evaluation, and the stage's table holds them") {
  LoggedScene scene;
  sphagnum::Simulation simulation = load_with(
      scene, row_of_four("integrate: {time_step: 0.25}, align: {every: 0.5}", "velocity: [x, 1]"), {R"(
name: align
globals:
  drift: mean(i.velocity)
  spread: sqrt(mean((i.velocity.x - drift.x)^2))
  width: max(i.position.x) - min(i.position.x)
  mass: sum(i.mass)
before: i.acceleration += 2 * (drift - i.velocity)
)"});
  simulation.run();
  // Each step halves the differences from the mean, and then moves with them.
  CHECK(misses(simulation.read("row", "velocity"),
               {2 - 1.5 / 16, 1, 2 - 0.5 / 16, 1, 2 + 0.5 / 16, 1, 2 + 1.5 / 16, 1}, 1e-6) == 0);
  const auto table = read_table(scene.folder / "out/align.csv");
  CHECK(table.at("time") == std::vector<double>{0, 0.5, 1});
  CHECK(misses(table.at("drift_x"), {2}, 1e-6) + misses(table.at("drift_y"), {1}, 1e-6) == 0);
  CHECK(misses(table.at("mass"), {4}, 0) == 0);
  const double spread = std::sqrt(1.25);
  CHECK(misses(table.at("spread"), {spread, spread / 4, spread / 16}, 1e-6) == 0);
  CHECK(misses(table.at("width"), {3, 3 + 0.75 * 0.75, 3 + 0.75 * 0.9375}, 1e-6) == 0);
}

TEST_CASE("A global waits for the pair sums that it reduces") {
  LoggedScene scene;
  sphagnum::Simulation simulation =
      load_with(scene, row_of_four("integrate: {time_step: 1}, share: {radius: 1.5}"), {R"(
name: share
fields: {count: {scratch: true}, share: {}}
globals: {total: sum(i.count)}
pair: i.count += 1
after: i.share = i.count / total
)"});
  CHECK(misses(simulation.read("row", "share"), {1.0 / 6, 2.0 / 6, 2.0 / 6, 1.0 / 6}, 1e-7) == 0);
}

TEST_CASE("Functions take any value, and see the parameters and one another") {
  LoggedScene scene;
  sphagnum::Simulation simulation =
      load_with(scene, row_of_four("integrate: {time_step: 1}, shape: {scale: 3}"), {R"yaml(
name: shape
parameters: {scale: {}}
fields: {u: {}}
functions:
  twice(x): 2 * x
  "stretch(x, shift)": scale * twice(x) + shift
before: i.u = stretch(i.position, vector(1, 0)).x + twice(1)
)yaml"});
  CHECK(simulation.read("row", "u") == std::vector<double>{6, 12, 18, 24});
}

TEST_CASE("A mistake in a global or a function is named at its place") {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"before: i.u = §mean(i.position.x)", "stands only under 'globals'"},
      {"globals: {a: i.position.§x}\nbefore: i.u = a", "the same for all particles"},
      {"globals: {a: §a + 1}\nbefore: i.u = a", "depends on itself"},
      {"functions: {f(x): §f(x)}\nbefore: i.u = f(1)", "depends on itself"},
      {"functions: {f(x): x}\nbefore: i.u = §f(1, 2)", "takes 1 argument, not 2"}};
  for (const auto& [lines, cause] : mistakes)
    check_plugin_refusal(row_of_four("integrate: {time_step: 1}, own"),
                         "name: own\nfields: {u: {}}\n" + lines, cause);
}
