#pragma once
// What a scene will cost, as `sphagnum check` prints it.
#include <sphagnum/simulation.hpp>

namespace sphagnum {

struct SceneSizeEstimate {
  /// On the device, to three digits.
  double memory_bytes = 0;
  /// Of the whole run's output, to three digits.
  double disk_bytes = 0;
  /// The longest stable step at the start. Zero, like `steps`, for a scene with no duration.
  double time_step = 0;
  /// A lower bound, since the step shortens as a flow speeds up.
  double steps = 0;
};

/// For a simulation that has taken no step.
SceneSizeEstimate estimate_scene_size(const Simulation& simulation);

struct RunTimeEstimate {
  /// A lower bound for the whole run on the wall clock, without set-up, compiling and output.
  double seconds = 0;
  double seconds_per_step = 0;
  /// Whether the trial was at a wider spacing than the scene's.
  bool is_scaled = false;
  /// Why the trial failed, if it did. The times are then zero.
  std::optional<std::string> failure;
};

/// Times real steps, and writes nothing. A scene too large for that to be quick is timed at a wider spacing.
/// `loaded` was made from the other arguments; it is used up, so that the device never holds two copies.
/// Returns nothing for a scene with no duration. What a run would refuse at its start is an InputError.
std::optional<RunTimeEstimate> estimate_run_time(Simulation loaded, const Registry& registry, Source scene,
                                                 SimulationOptions options = {});

}  // namespace sphagnum
