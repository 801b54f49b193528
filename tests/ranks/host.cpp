// A host with a communicator of its own. The first process runs a scene alone, and the others run it
// together. Each team prints the same lines of numbers, which test_host.py compares.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <sphagnum/built_in.hpp>
#include <sphagnum/mpi.hpp>
#include <sphagnum/simulation.hpp>

namespace {

void steer(const char* scene, const sphagnum::Ranks& ranks, const char* team) {
  const auto print = [&](const char* name, const auto& values) {
    if (ranks.index() + 1 == ranks.count()) fmt::print("{} {} {}\n", team, name, fmt::join(values, " "));
    std::fflush(stdout);
  };
  const char* device = std::getenv("SPHAGNUM_TEST_DEVICE");
  sphagnum::Simulation simulation(sphagnum::built_in_plugins(), std::filesystem::path(scene),
                                  {.device = ranks.device(device != nullptr ? device : ""), .ranks = ranks});
  simulation.advance_to(0.002);
  simulation.remove_particles("water", {0, 57, 99});
  simulation.write("water", "velocity", {5, 94}, {0.1, 0, 0, 0.2});
  print("added", simulation.add_particles("water", {0.15, 0.05, 0.17, 0.05, 0.19, 0.05}));
  sphagnum::Pose pose = simulation.pose("tank");
  pose.velocity = {0.05, 0, 0};
  simulation.set_motion("tank", pose);
  const sphagnum::Snapshot saved = simulation.snapshot();
  simulation.advance_to(0.01);
  print("ids", simulation.ids("water"));
  print("position", simulation.read("water", "position"));
  print("force", simulation.force("tank").force);
  simulation.restore(saved);
  simulation.advance_to(0.01);
  print("again", simulation.read("water", "position"));

  // What happens on one rank stops all.
  if (ranks.index() == 0) simulation.cancel();
  print("stepped", std::array{simulation.step() ? 1 : 0});
  simulation.on_step([&](sphagnum::Simulation&) {
    if (ranks.index() == 0) throw sphagnum::Error("17");
  });
  try {
    simulation.step();
  } catch (const sphagnum::Error& error) {
    print("caught", std::array{error.what()});
  }
}

/// With a stage that does not say `runs_split`.
void load_own_stage(const sphagnum::Ranks& ranks) try {
  sphagnum::Registry registry = sphagnum::built_in_plugins();
  registry.add(sphagnum::StageType{
      .name = "census",
      .make = [](sphagnum::Context&,
                 const sphagnum::Options&) { return std::make_unique<sphagnum::Stage>(); },
      .phase = sphagnum::Phase::analysis});
  const sphagnum::Source scene{"census.yaml",
                               "dimensions: 2\ngroups: {none: {kind: points}}\nstages: [census]"};
  const sphagnum::Simulation simulation(registry, scene, {.ranks = ranks});
} catch (const sphagnum::InputError& error) {
  fmt::print("{}\n", error.what());
}

}  // namespace

int main(int count, char** arguments) try {
  MPI_Init(&count, &arguments);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm team = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank > 0 ? 1 : 0, 0, &team);
  steer(arguments[1], sphagnum::ranks_of(team), rank > 0 ? "split" : "alone");
  load_own_stage(sphagnum::ranks_of(team));
  MPI_Comm_free(&team);
  return MPI_Finalize();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
