// A saved state that goes on in a scene that has changed.
#include <fmt/format.h>

#include "support/numbers.hpp"
#include "support/scenes.hpp"

using namespace sphagnum;

namespace {

struct Basin {
  std::string motion;
  std::string stages;
  std::string scheme;
  std::vector<std::string> terms;

  Simulation load(const std::filesystem::path& folder = {}) const {
    return load_scene(
        fmt::format(R"(
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 0.2
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: [0, 0], max: [0.4, 0.1]}}]}}
  flume: {{kind: wall, fill: [tank: {{min: [-0.2, 0], max: [0.4, 0.2]}}]}}
  paddle: {{kind: wall, fill: [box: {{min: [-0.06, 0], max: [0, 0.2]}}]{}}}
stages:
  - wcsph: {{sound_speed: 15{}}}
  - artificial_viscosity: {{alpha: 0.1}}
{}
)",
                    motion.empty() ? "" : ", motion: {translation: ['" + motion + "', 0]}", scheme, stages),
        terms, CodeForm::automatic, {.output_folder = folder, .accept_changes = true});
  }

  /// Halfway through the run.
  Snapshot saved() const {
    Simulation simulation = load();
    simulation.advance_to(0.1);
    return simulation.snapshot();
  }

  Simulation resumed(const Snapshot& snapshot, const std::filesystem::path& folder = {}) const {
    Simulation simulation = load(folder);
    simulation.restore(snapshot);
    return simulation;
  }
};

Numbers at_end(Simulation simulation, const std::string& group, const std::string& field = "position") {
  simulation.run();
  return by_id(simulation.group(group), field);
}

constexpr const char* tap =
    "  - inlet: {center: [0.2, 0.16], radius: 0.02, direction: [0, -1], velocity: [0, -0.5]}\n";
constexpr const char* drain = "  - outlet: {from: [0.4, 0], to: [0.4, 0.04], direction: [1, 0]}\n";

}  // namespace

TEST_CASE("A wall that gains a motion goes on as if it had had it all along") {
  const Basin pushed{.motion = "2 * max(t - 0.1, 0)^2"};
  const Snapshot still = Basin{}.saved();
  for (const char* group : {"paddle", "water"})
    CHECK(largest_difference(at_end(pushed.resumed(still), group), at_end(pushed.load(), group)) < 1e-4);
  CHECK_THROWS_WITH(Basin{.motion = "0.1 * t"}.resumed(still),
                    says("0.01 m from there") && says("max(t - 0.1, 0)"));
}

TEST_CASE("A wave maker that joins a run starts from rest there, and keeps that start") {
  const Basin waves{.stages = "  - wave_maker: {paddle: paddle, height: 0.02, period: 0.5, ramp: 0.1}"};
  Simulation joined = waves.resumed(Basin{}.saved());
  joined.advance_to(0.15);
  const Snapshot later = joined.snapshot();
  const Numbers places = at_end(std::move(joined), "paddle");
  Simulation from_start = waves.load();
  from_start.advance_to(0.1);
  CHECK(largest_difference(places, by_id(from_start.group("paddle"), "position")) < 1e-6);
  CHECK(places[0] > -0.05 + 0.005);
  CHECK(at_end(waves.resumed(later), "paddle") == places);
}

TEST_CASE("A wall that loses its motion stands still where it is") {
  Simulation held = Basin{}.resumed(Basin{.motion = "0.1 * t"}.saved());
  held.advance_to(0.15);
  const Snapshot later = held.snapshot();
  CHECK(at_end(Basin{}.resumed(later), "paddle")[0] == Approx(-0.04));
  const Numbers velocities = at_end(std::move(held), "paddle", "velocity");
  CHECK(velocities[0] == 0);
  CHECK(at_end(Basin{.motion = "0.1 * (min(t, 0.1) + max(t - 0.15, 0))"}.resumed(later), "paddle")[0] ==
        Approx(-0.035));
}

TEST_CASE("A term that joins a run starts its own fields, beyond openings too, and no others") {
  const Snapshot plain = Basin{.stages = tap}.saved();
  const Basin heated{.stages = std::string(tap) + "  - heat\n", .terms = {R"(
name: heat
fields: {temperature: {type: real}}
start: |
  i.temperature = 300 + 10 * t
  i.velocity = vector(1, 0)
)"}};
  const Simulation joined = heated.resumed(plain);
  CHECK(by_id(joined.group("water"), "velocity") ==
        by_id(Basin{.stages = tap}.resumed(plain).group("water"), "velocity"));
  const Numbers temperatures = at_end(heated.resumed(plain), "water", "temperature");
  CHECK(temperatures.size() > joined.group("water").size());
  CHECK(temperatures == Numbers(temperatures.size(), 301));
  CHECK(at_end(Basin{.stages = tap}.resumed(heated.resumed(plain).snapshot()), "water").size() ==
        2 * temperatures.size());
}

TEST_CASE("A term that joins a run limits its first step") {
  Simulation joined = Basin{.stages = "  - viscosity: {kinematic: 10}"}.resumed(Basin{}.saved());
  joined.step();
  CHECK(joined.time() - 0.1 == Approx(0.125 * 0.03 * 0.03 / 10).epsilon(1e-4));
}

TEST_CASE("A force that joins a run is right in its first row, also if no step follows") {
  Simulation plain = Basin{}.load();
  plain.advance_to(0.2);
  const TemporaryFolder folder;
  Basin{.stages = "  - force: {of: paddle}"}.resumed(plain.snapshot(), folder.path()).run();
  CHECK(read_table(folder / "force.csv").at("force_x").at(0) ==
        Approx(-1000 * 9.81 * 0.1 * 0.1 / 2).epsilon(0.15));
}

TEST_CASE("Changes to the openings, and to the walls that they and the kernel shape, are refused") {
  const Snapshot closed = Basin{}.saved();
  const Snapshot open = Basin{.stages = drain}.saved();
  CHECK_THROWS_WITH(Basin{.stages = tap}.resumed(closed),
                    says("an opening is new") && says("water beyond inlet"));
  CHECK_THROWS_WITH(Basin{}.resumed(open), says("the wall 'flume' had") && says("openings cut"));
  CHECK_THROWS_WITH(
      Basin{.stages = "  - outlet: {from: [0.4, 0.02], to: [0.4, 0.06], direction: [1, 0]}"}.resumed(open),
      says("outlet.from.2 was 0, and is 0.02"));
  CHECK_THROWS_WITH(Basin{.scheme = ", smoothing_ratio: 2"}.resumed(closed),
                    says("as thick as the kernel's support"));
  // A nozzle in the air has cut nothing.
  Simulation shut = Basin{}.resumed(Basin{.stages = tap}.saved());
  const std::size_t count = shut.group("water").size();
  const Numbers positions = at_end(std::move(shut), "water");
  CHECK(positions.size() == 2 * count);
}
