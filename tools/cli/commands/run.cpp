#include <fmt/format.h>

#include <chrono>
#include <sphagnum/services/regression.hpp>

#include "commands.hpp"
#include "progress.hpp"

namespace sphagnum::cli {
namespace {

using Clock = std::chrono::steady_clock;

bool is_done(const Simulation& simulation, const Request& request) {
  return simulation.time() >= simulation.world().end_time ||
         (request.steps && simulation.steps() >= *request.steps);
}

/// Until it is done, a signal comes, or the time limit since `begin` is reached.
void take_steps(Simulation& simulation, const Request& request, const Ranks& ranks, Clock::time_point begin) {
  Progress progress(simulation, request, ranks);
  while (!is_done(simulation, request)) {
    const bool is_late = request.time_limit &&
                         std::chrono::duration<double>(Clock::now() - begin).count() >= *request.time_limit;
    // Ranks agree on both in one call.
    const std::vector<double> flags =
        ranks.max({caught_signal() != 0 || is_late ? 1.0 : 0.0, progress.is_due() ? 1.0 : 0.0});
    if (flags[0] > 0) return;
    if (flags[1] > 0) progress.show();
    if (!simulation.step()) return;
  }
}

int run_scene(const Request& request, const Ranks& ranks) {
  const Clock::time_point begin = Clock::now();
  SimulationOptions options = options_of(request, ranks);
  const std::filesystem::path scene = request.scene;
  options.output_folder =
      request.output_folder.empty() ? "out" / scene.stem() : std::filesystem::path(request.output_folder);
  options.overwrite = request.overwrite;
  options.resume = request.resume;
  options.accept_changes = request.accept_changes;
  Simulation simulation(all_plugins(), scene, options);
  check_test_key(request.scene, simulation);
  if (request.resume && request.resume->empty() && simulation.was_run_before()) {
    request.log(
        LogLevel::warning,
        fmt::format("nothing to do: {} already holds the finished run of this scene, and is left as it is",
                    options.output_folder.string()));
    return 0;
  }
  std::size_t particles = 0;
  for (const Group* group : simulation.groups()) particles += group->total();
  request.log(LogLevel::info,
              fmt::format("{}: {} particles on {}{}", scene.stem().string(), particles,
                          ranks.is_split() ? fmt::format("{} ranks with ", ranks.count()) : "",
                          simulation.device().info().name));
  catch_signals();
  simulation.start();
  take_steps(simulation, request, ranks, begin);
  const auto signal = static_cast<int>(ranks.max(caught_signal()));
  const bool is_stopped = !is_done(simulation, request);
  if (is_stopped) simulation.checkpoint();
  simulation.finish(is_stopped ? "interrupted" : "done");
  // A stop by the time limit has status 0, so only this line tells it from the end.
  request.log(
      is_stopped ? LogLevel::warning : LogLevel::info,
      fmt::format("{} at t = {:.9g} s, after {} steps in {:.3g} s; the results are in {}{}",
                  !is_stopped   ? "done"
                  : signal != 0 ? "interrupted"
                                : "interrupted by --time-limit",
                  simulation.time(), simulation.steps(), simulation.statistics().step_seconds,
                  options.output_folder.string(), is_stopped ? ", and --resume goes on from there" : ""));
  return signal != 0 ? 128 + signal : 0;
}

}  // namespace

int run(Request request, const Ranks& ranks) {
  if (ranks.index() > 0) request.log = [](LogLevel, const std::string&) {};
  request.quiet = request.quiet || ranks.index() > 0;
  int status = 0;
  ranks.together([&] { status = run_scene(request, ranks); });
  return status;
}

}  // namespace sphagnum::cli
