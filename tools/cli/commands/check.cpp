#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "commands.hpp"
#include "console.hpp"

namespace sphagnum::cli {
namespace {

/// The particles that set the cost of a step: walls cost little where there is fluid.
double working_particles(const Simulation& simulation) {
  double all = 0;
  double fluid = 0;
  for (const Group* group : simulation.groups()) {
    all += static_cast<double>(group->size());
    if (group->kind() == GroupKind::fluid) fluid += static_cast<double>(group->size());
  }
  return std::max({fluid, all / 10, 1.0});
}

/// The mean of a few steps after the first, which warms the device up.
double seconds_for_step(Simulation& simulation) {
  constexpr std::size_t most_steps = 50;
  constexpr double enough_seconds = 0.3;
  simulation.step();
  const double first = simulation.statistics().step_seconds;
  std::size_t steps = 0;
  double seconds = 0;
  while (steps < most_steps && (steps < 3 || seconds < enough_seconds) && simulation.step()) {
    ++steps;
    seconds = simulation.statistics().step_seconds - first;
  }
  return steps == 0 ? first : seconds / static_cast<double>(steps);
}

std::string duration_text(double seconds) {
  if (seconds < 99.5) return fmt::format("{:.2g} s", seconds);
  if (seconds < 99.5 * 60) return fmt::format("{:.0f} minutes", seconds / 60);
  return seconds < 48 * 3600 ? fmt::format("{:.1f} hours", seconds / 3600)
                             : fmt::format("{:.0f} days", seconds / 86400);
}

/// Times real steps, and writes nothing. A scene too large for that to be quick is timed at a wider spacing.
void print_run_time(std::optional<Simulation>& simulation, bool is_fresh, const Request& request,
                    SimulationOptions options) {
  const World world = simulation->world();
  if (world.end_time <= world.start_time) return;
  const DeviceInfo device = simulation->device().info();
  const double particles = working_particles(*simulation);
  const double affordable = (device.is_gpu ? 2e4 : 5e4) * static_cast<double>(device.compute_units);
  double step = simulation->time_step();
  if (world.spacing && particles > 2 * affordable)
    options.coarsening = std::pow(particles / affordable, 1.0 / world.dimensions);
  try {
    if (!is_fresh || options.coarsening > 1) {
      options.output_folder.clear();
      options.log = [](LogLevel, const std::string&) {};
      simulation.reset();
      simulation.emplace(all_plugins(), request.scene, options);
    }
    const double share = options.coarsening > 1 ? working_particles(*simulation) / particles : 1;
    const double seconds = seconds_for_step(*simulation) / share;
    if (options.coarsening == 1) step = std::min(step, simulation->time_step());
    say("Run time: about {} or more, at {:.3g} ms a step{}\n",
        duration_text(seconds * std::ceil((world.end_time - world.start_time) / step)), 1000 * seconds,
        options.coarsening > 1 ? ", scaled from a coarser trial" : "");
  } catch (const Error& error) {
    if (options.coarsening > 1) {
      say("Run time: not known, since a coarser trial of this large scene failed\n");
    } else {
      // What `run` would refuse at its start is bad input here too.
      if (dynamic_cast<const InputError*>(&error) != nullptr) throw;
      request.log(LogLevel::warning, fmt::format("a trial of the first steps failed: {}", error.what()));
    }
  }
}

}  // namespace

int check(const Request& request) {
  SimulationOptions options = options_of(request);
  const bool writes = !request.output_folder.empty();
  const std::filesystem::path folder = writes ? folder_for_check(request.output_folder) : "";
  options.output_folder = folder;
  options.overwrite = request.overwrite;
  std::optional<Simulation> simulation(std::in_place, all_plugins(), request.scene, options);
  check_test_key(request.scene, *simulation);
  say("{}", request.print_code ? simulation->generated_code() : simulation->summary());
  if (writes) {
    simulation->finish(checked_status);
    if (folder != request.output_folder)
      request.log(LogLevel::info,
                  fmt::format("{} holds a run, which is left as it is", request.output_folder));
    const auto is_series = [](const std::filesystem::path& path) { return path.extension() == ".pvd"; };
    if (std::ranges::any_of(std::filesystem::directory_iterator(folder), is_series)) {
      request.log(LogLevel::info, fmt::format("the first frame is in {}", folder.string()));
    } else {
      request.log(LogLevel::warning, "the scene writes no frames; add the stage 'vtk'");
    }
  }
  if (!request.print_code) print_run_time(simulation, !writes, request, options);
  return 0;
}

}  // namespace sphagnum::cli
