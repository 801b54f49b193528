#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sphagnum/internal/launching.hpp>
#include <sphagnum/internal/scratch_folder.hpp>

#include "commands/console.hpp"
#include "embedded/scenes/bench/cylinder_channel.yaml.hpp"
#include "embedded/scenes/bench/dam_break_2d.yaml.hpp"
#include "embedded/scenes/bench/dam_break_3d_flow.yaml.hpp"
#include "embedded/scenes/bench/floating_hull.yaml.hpp"
#include "embedded/scenes/bench/river.yaml.hpp"
#include "embedded/scenes/bench/wave_flume.yaml.hpp"
#include "embedded/scenes/bench_dam_break_3d.yaml.hpp"
#include "embedded/scenes/dye.yaml.hpp"
#include "embedded/scenes/hull.obj.hpp"
#include "embedded/scenes/pier.obj.hpp"
#include "measuring.hpp"

namespace sphagnum::cli {
namespace {

struct Case {
  /// The devices that run it unless cases are named.
  enum class For { all, cpu, gpu };

  std::string name;
  Source scene;
  std::vector<std::string> settings;
  /// Without it, to the scene's end.
  std::optional<std::int64_t> steps;
  For devices = For::all;
};

std::vector<Case> all_cases() {
  using namespace embedded;
  using enum Case::For;
  return {{"dam_break_2d", dam_break_2d_yaml},
          {"wave_flume", wave_flume_yaml, {}, 5000},
          {"floating_hull", floating_hull_yaml, {}, 3000},
          {"cylinder_channel", cylinder_channel_yaml, {"dp=0.005"}, 5000},
          {"river", river_yaml, {}, 3000},
          {"river_fine", river_yaml, {"dp=0.005"}, 3000, gpu},
          {"dam_break_3d", bench_dam_break_3d_yaml, {"dp=0.01"}, 1000},
          {"dam_break_3d_whole", bench_dam_break_3d_yaml, {"dp=0.01"}, {}, cpu},
          {"dam_break_3d_fine", bench_dam_break_3d_yaml, {"dp=0.004"}, {}, gpu},
          {"dam_break_3d_finest", bench_dam_break_3d_yaml, {"dp=0.002"}, 300, gpu},
          {"flow_whole", dam_break_3d_flow_yaml, {"dp=0.01"}, {}, cpu},
          {"flow_fine", dam_break_3d_flow_yaml, {"dp=0.004"}, {}, gpu},
          {"flow_finest", dam_break_3d_flow_yaml, {"dp=0.002"}, 20, gpu}};
}

std::vector<Case> chosen_cases(const Request& request, const DeviceInfo& device) {
  std::vector<Case> cases = all_cases();
  if (request.files.empty() && (!request.settings.empty() || request.steps))
    return {{"dam_break_3d", embedded::bench_dam_break_3d_yaml, request.settings, request.steps}};
  if (request.files.empty()) {
    std::erase_if(cases, [&](const Case& each) {
      return each.devices == (device.is_cpu ? Case::For::gpu : Case::For::cpu);
    });
    return cases;
  }
  std::vector<std::string> names(cases.size());
  std::ranges::transform(cases, names.begin(), &Case::name);
  std::vector<Case> chosen;
  for (const std::string& name : request.files) {
    const auto found = std::ranges::find(cases, name, &Case::name);
    if (found == cases.end())
      throw InputError({}, fmt::format("there is no case '{}'; {}", name, suggestion(name, names)));
    Case& each = chosen.emplace_back(*found);
    std::erase_if(each.settings, [&](const std::string& own) {
      const std::string start = own.substr(0, own.find('=') + 1);
      return std::ranges::any_of(request.settings,
                                 [&](const std::string& given) { return given.starts_with(start); });
    });
    each.settings.insert(each.settings.end(), request.settings.begin(), request.settings.end());
    if (request.steps) each.steps = request.steps;
  }
  return chosen;
}

/// Writes the files that the scenes name, where they look for them.
void write_inputs(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder / "scenes/bench");
  for (const Source& input : {embedded::dye_yaml, embedded::hull_obj, embedded::pier_obj}) {
    if (!(std::ofstream(folder / input.name) << input.text << std::flush))
      throw Error(fmt::format("cannot write '{}'; set TMPDIR to a folder with room", folder.string()));
  }
}

void say_shares(const Statistics& before, const Statistics& after) {
  for (const auto& [name, seconds] : after.stage_seconds) {
    const double spent = seconds - (before.stage_seconds.contains(name) ? before.stage_seconds.at(name) : 0);
    if (spent > 0) say("  {:5.1f} %  {}\n", 100 * spent / after.step_seconds, name);
  }
}

void measure(const Case& each, Request request) {
  const ScratchFolder folder;
  write_inputs(folder.path());
  request.settings = each.settings;
  request.log = {};
  SimulationOptions options = options_of(request);
  // Tables are written, since their stages are part of a step.
  options.output_folder = folder.path() / "out";
  const Device device = *options.device;
  const std::string scene_name = folder.path() / each.scene.name;
  std::optional<Simulation> simulation;
  const auto load = [&] {
    try {
      simulation.emplace(all_plugins(), Source{scene_name, each.scene.text}, options).start();
    } catch (const InputError& error) {
      // The scratch folder will be gone.
      std::string_view message = error.what();
      if (message.starts_with(scene_name)) message.remove_prefix(scene_name.size() - each.scene.name.size());
      throw InputError({}, fmt::format("the case {}: {}", each.name, message));
    }
  };
  const double loading = seconds_for(device, load);
  const double set_up = loading - device.compile_seconds();
  const Statistics before = simulation->statistics();
  const bool has_yardstick =
      device.info().is_cpu && each.scene.name == embedded::bench_dam_break_3d_yaml.name;
  const auto walk = [&] { return has_yardstick ? cell_walk_rate(Device(request.device)) : 0; };
  const double walk_before = walk();
  while (simulation->steps() != each.steps && simulation->step()) {
    if (caught_signal() != 0) return;
  }
  const Statistics after = simulation->statistics();
  const double walk_rate = (walk_before + walk()) / 2;

  const auto fluid = std::ranges::find(simulation->groups(), GroupKind::fluid, &Group::kind);
  const auto particles = static_cast<double>((*fluid)->size());
  const auto steps = static_cast<double>(simulation->steps());
  std::string title = each.name;
  for (const std::string& setting : each.settings) title += " " + setting;
  say("\n{}: {:.0f} fluid particles, set up in {:.2f} s; {:.0f} steps to t = {:.4g} s in {:.3g} s\n", title,
      particles, set_up, steps, simulation->time(), after.step_seconds);
  if (steps == 0) return;
  const double rate = particles * steps / after.step_seconds;
  say("  {:.4g} million particle steps a second{}\n", rate / 1e6,
      has_yardstick
          ? fmt::format(", {:.1f} times the plain cell walk's {:.2f}", rate / walk_rate, walk_rate / 1e6)
          : "");
  say("  {:.1f} us and {:.1f} launches a step, {:.1f} steps a list build, {:.0f} bytes a fluid particle\n",
      1e6 * after.step_seconds / steps, static_cast<double>(after.launches) / steps,
      steps / static_cast<double>(after.list_builds),
      static_cast<double>(after.peak_device_bytes) / particles);
  say_shares(before, after);
}

}  // namespace

int bench(const Request& request) {
  const Device device(request.device, request.form);
  const std::vector<Case> cases = chosen_cases(request, device.info());
  say("{}\n", device.info().name);
  if (request.tune) {
    tune(device);
    return 0;
  }
  say("{}\n", describe_launch_sizes(device));
  catch_signals();
  for (const Case& each : cases) {
    measure(each, request);
    if (caught_signal() != 0) return 128 + caught_signal();
  }
  return 0;
}

}  // namespace sphagnum::cli
