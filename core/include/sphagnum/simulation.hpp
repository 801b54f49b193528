#pragma once
#include <sphagnum/registry.hpp>

namespace sphagnum {

/// Such as "0.1.0".
std::string_view version();

struct SimulationOptions {
  /// Numbers or formulas that replace those of the scene's `parameters`.
  std::map<std::string, std::string> parameters;
  /// Default: a GPU if there is one.
  std::optional<Device> device;
  /// If empty, nothing is written.
  std::filesystem::path output_folder;
  /// Allows a folder that holds other output.
  bool overwrite = false;
  /// Goes on from this checkpoint, or the newest in this folder. If the path is empty, from the newest in the
  /// output folder, or else from the beginning.
  std::optional<std::filesystem::path> resume;
  /// Allows a state to be restored although the scene's physics has changed since.
  bool accept_changes = false;
  /// Receives notices and warnings. The library prints nothing itself.
  Log log;
  /// Multiplies the spacing, for a quick trial of a large scene.
  double coarsening = 1;
};

/// What `run.json` says of the work done so far.
struct Statistics {
  std::size_t rate_evaluations = 0;
  std::size_t list_builds = 0;
  /// Kernels launched by steps.
  std::size_t launches = 0;
  /// Spent in steps, without set-up and compiling.
  double step_seconds = 0;
  std::size_t peak_device_bytes = 0;
  /// By stage; fused ones as `a+b`.
  std::map<std::string, double> stage_seconds;
};

/// One scene, loaded and ready to step.
class Simulation {
 public:
  /// Checks the scene and fills its groups; it writes nothing yet. Bad input throws an InputError. Paths in
  /// the scene are relative to its name.
  Simulation(const Registry& registry, Source scene, const SimulationOptions& options = {});
  Simulation(const Registry& registry, const std::filesystem::path& scene,
             const SimulationOptions& options = {});
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  /// Evaluates the initial state and writes the first output. The first step does it if need be.
  void start();
  /// Takes one step, unless the end is reached: then it returns false. After a failure it throws an Error,
  /// the output so far is complete, and the groups are in their last good state.
  bool step();
  /// Writes the output for the end, and `run.json` with that status.
  void finish(const std::string& status = "done");
  /// All steps, and the finish.
  void run();

  /// The whole state, between steps. Taking it changes nothing.
  Snapshot snapshot();
  /// Goes back to a snapshot of this scene, and drops the output since. The steps that follow have the bits
  /// that they had then, on the same device.
  void restore(const Snapshot& snapshot);
  /// Writes a snapshot to the output folder, for `resume`.
  void checkpoint();

  double time() const;
  std::int64_t steps() const;
  /// The longest next step that is stable. Before the start, an estimate.
  double time_step() const;
  const World& world() const;
  const Groups& groups() const;
  Group& group(const std::string& name) const;
  const Device& device() const;
  Statistics statistics() const;

  /// For a reader: the counts, the memory, the disk space, the time step and the final pipeline.
  std::string summary() const;
  /// The OpenCL C that the terms become.
  std::string generated_code() const;

 private:
  class Run;
  std::unique_ptr<Run> run_;
};

}  // namespace sphagnum
