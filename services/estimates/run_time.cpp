#include <algorithm>
#include <cmath>
#include <sphagnum/services/estimates.hpp>

namespace sphagnum {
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

}  // namespace

std::optional<RunTimeEstimate> estimate_run_time(Simulation loaded, const Registry& registry, Source scene,
                                                 SimulationOptions options) {
  std::optional<Simulation> simulation(std::move(loaded));
  const World world = simulation->world();
  if (world.end_time <= world.start_time) return {};
  const bool is_fresh = options.output_folder.empty() && simulation->steps() == 0 && !simulation->is_over();
  const DeviceInfo device = simulation->device().info();
  const double particles = working_particles(*simulation);
  const double affordable = (device.is_gpu ? 2e4 : 5e4) * static_cast<double>(device.compute_units);
  double step = simulation->time_step();
  const bool is_scaled = world.spacing && particles > 2 * affordable;
  if (is_scaled) options.coarsening *= std::pow(particles / affordable, 1.0 / world.dimensions);
  try {
    if (!is_fresh || is_scaled) {
      options.output_folder.clear();
      options.resume.reset();
      options.log = [](LogLevel, const std::string&) {};
      simulation.reset();
      simulation.emplace(registry, scene, options);
    }
    const double share = is_scaled ? working_particles(*simulation) / particles : 1;
    const double seconds = seconds_for_step(*simulation) / share;
    if (!is_scaled) step = std::min(step, simulation->time_step());
    return RunTimeEstimate{seconds * std::ceil((world.end_time - world.start_time) / step), seconds,
                           is_scaled};
  } catch (const Error& error) {
    // What `run` would refuse at its start is bad input here too.
    if (!is_scaled && dynamic_cast<const InputError*>(&error) != nullptr) throw;
    return RunTimeEstimate{.is_scaled = is_scaled, .failure = error.what()};
  }
}

}  // namespace sphagnum
