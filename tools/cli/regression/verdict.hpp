#pragma once
// The test of one scene, and its outcome.
#include <sphagnum/simulation.hpp>

namespace sphagnum::regression {

struct Verdict {
  /// They are also the command's exit statuses.
  enum class Status { passed, failed, bad_input };

  std::filesystem::path scene;
  Status status = Status::passed;
  /// One line if it passed, and else a line for each failure.
  std::vector<std::string> lines;
  double seconds = 0;
};

struct TestOptions {
  /// Its parameters replace those of the scene and of its `test`.
  SimulationOptions simulation;
  /// Records the baseline.
  bool update = false;
  /// The .vtp that a failure leaves.
  std::filesystem::path differences;
  /// Asked after each step. If it says yes, the test fails and records nothing.
  std::function<bool()> is_interrupted;
};

/// Runs a scene in a temporary folder, and judges it.
Verdict test_scene(const Registry& registry, const std::filesystem::path& scene, const TestOptions& options);

void write_junit(const std::filesystem::path& path, const std::vector<Verdict>& verdicts);

}  // namespace sphagnum::regression
