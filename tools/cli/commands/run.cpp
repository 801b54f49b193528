#include <fmt/format.h>

#include <chrono>
#include <csignal>

#include "commands.hpp"
#include "progress.hpp"

namespace sphagnum::cli {
namespace {

volatile std::sig_atomic_t received_signal = 0;

void note_signal(int signal) {
  received_signal = signal;
  std::signal(signal, SIG_DFL);
}

}  // namespace

void catch_signals() {
  std::signal(SIGINT, note_signal);
  std::signal(SIGTERM, note_signal);
}

int caught_signal() { return received_signal; }

namespace {

int run_scene(const Request& request, const Ranks& ranks) {
  const auto begin = std::chrono::steady_clock::now();
  SimulationOptions options = options_of(request, ranks);
  const std::filesystem::path scene = request.scene;
  options.output_folder =
      request.output_folder.empty() ? "out" / scene.stem() : std::filesystem::path(request.output_folder);
  options.overwrite = request.overwrite;
  options.resume = request.resume;
  options.accept_changes = request.accept_changes;
  Simulation simulation(all_plugins(), scene, options);
  check_test_key(request.scene, simulation);
  std::size_t particles = 0;
  for (const Group* group : simulation.groups()) particles += group->total();
  request.log(LogLevel::info,
              fmt::format("{}: {} particles on {}{}", scene.stem().string(), particles,
                          ranks.is_split() ? fmt::format("{} ranks with ", ranks.count()) : "",
                          simulation.device().info().name));
  catch_signals();
  simulation.start();
  const auto is_stopped = [&] {
    return ranks.any(received_signal != 0 ||
                     (request.time_limit &&
                      std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count() >=
                          *request.time_limit));
  };
  const auto is_done = [&] {
    return simulation.time() >= simulation.world().end_time ||
           (request.steps && simulation.steps() >= *request.steps);
  };
  {
    std::optional<Progress> progress;
    if (!request.quiet) progress.emplace(simulation, request.steps, request.log);
    while (!is_done() && !is_stopped() && simulation.step()) {
      if (progress) progress->update();
    }
  }
  const auto signal = static_cast<int>(ranks.max(received_signal));
  const char* status = is_done() ? "done" : "interrupted";
  if (!is_done()) simulation.checkpoint();
  simulation.finish(status);
  request.log(
      LogLevel::info,
      fmt::format("{} at t = {:.9g} s, after {} steps in {:.3g} s; the results are in {}{}", status,
                  simulation.time(), simulation.steps(), simulation.statistics().step_seconds,
                  options.output_folder.string(), is_done() ? "" : ", and --resume goes on from there"));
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
