#pragma once
// Runs scenes and compares them with their baselines, as `sphagnum test` does. See docs/testing.md.
#include <sphagnum/simulation.hpp>

namespace sphagnum {

struct RegressionOptions {
  /// For one process. Its parameters replace those of the scene and of its `test`. Its output folder is
  /// ignored.
  SimulationOptions simulation;
  /// Records the baseline. It cannot be combined with `simulation.parameters`.
  bool update = false;
  /// The .vtp that a failure leaves, if any. An earlier file of this name is removed first.
  std::filesystem::path differences;
  /// Called after each step. If it returns true, the test fails and records nothing.
  std::function<bool()> is_interrupted;
};

struct RegressionVerdict {
  /// They are also the command's exit statuses.
  enum class Status { passed, failed, bad_input };

  std::filesystem::path scene;
  Status status = Status::passed;
  /// One line if it passed, and else a line for each failure.
  std::vector<std::string> lines;
  double seconds = 0;
};

/// Runs a scene in a temporary folder, and judges it. A wrong scene or a failed run is told in the verdict,
/// and not thrown.
RegressionVerdict run_regression_test(const Registry& registry, const std::filesystem::path& scene,
                                      const RegressionOptions& options = {});

/// The scenes among these files, and in these folders at any depth. Finding none is an InputError.
std::vector<std::filesystem::path> find_scene_files(const std::vector<std::string>& places,
                                                    const Log& log = {});

/// Throws an InputError for a mistake under `test` in the simulation's scene, which a Simulation does not
/// read.
void check_test_key(const std::filesystem::path& scene, const Simulation& simulation);

void write_junit_report(const std::filesystem::path& path, const std::vector<RegressionVerdict>& verdicts);

}  // namespace sphagnum
