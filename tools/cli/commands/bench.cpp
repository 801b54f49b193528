#include <fmt/format.h>

#include "commands.hpp"
#include "console.hpp"
#include "embedded/scenes/bench/dam_break_2d.yaml.hpp"
#include "embedded/scenes/bench_dam_break_3d.yaml.hpp"

namespace sphagnum::cli {
namespace {

struct Case {
  Source scene;
  std::vector<std::string> settings;
  /// Without it, to the scene's end.
  std::optional<std::int64_t> steps;
};

std::vector<Case> standard_cases(const DeviceInfo& device) {
  const Source large = embedded::bench_dam_break_3d_yaml;
  const Case small{embedded::dam_break_2d_yaml, {}, 5000};
  if (device.is_gpu)
    return {small, {large, {"dp=0.01"}, 1000}, {large, {"dp=0.004"}}, {large, {"dp=0.002"}, 300}};
  return {small, device.compute_units < 16 ? Case{large, {"dp=0.01"}, 1000} : Case{large, {"dp=0.004"}, 300}};
}

void measure(const Case& each, Request request) {
  request.settings = each.settings;
  request.log = {};
  Simulation simulation(all_plugins(), each.scene, options_of(request));
  const Statistics before = (simulation.start(), simulation.statistics());
  while (simulation.steps() != each.steps && simulation.step()) {
  }
  const Statistics after = simulation.statistics();
  const auto particles = static_cast<double>(simulation.group("water").size());
  const auto steps = static_cast<double>(simulation.steps());
  std::string title = std::filesystem::path(each.scene.name).stem();
  for (const std::string& setting : each.settings) title += " " + setting;
  say("\n{}: {:.0f} fluid particles, {:.0f} steps to t = {:.4g} s\n", title, particles, steps,
      simulation.time());
  say("  {:.4g} million particle steps a second\n", particles * steps / after.step_seconds / 1e6);
  say("  {:.1f} us and {:.1f} launches a step, {:.1f} steps a list build, {:.0f} bytes a fluid particle\n",
      1e6 * after.step_seconds / steps, static_cast<double>(after.launches) / steps,
      steps / static_cast<double>(after.list_builds),
      static_cast<double>(after.peak_device_bytes) / particles);
  for (const auto& [name, seconds] : after.stage_seconds) {
    const double spent = seconds - (before.stage_seconds.contains(name) ? before.stage_seconds.at(name) : 0);
    if (spent > 0) say("  {:5.1f} %  {}\n", 100 * spent / after.step_seconds, name);
  }
}

}  // namespace

int bench(const Request& request) {
  const DeviceInfo device = Device(request.device).info();
  say("{}\n", device.name);
  const bool is_chosen = !request.settings.empty() || request.steps;
  const std::vector<Case> chosen{{embedded::bench_dam_break_3d_yaml, request.settings, request.steps}};
  for (const Case& each : is_chosen ? chosen : standard_cases(device)) measure(each, request);
  return 0;
}

}  // namespace sphagnum::cli
