#pragma once
#include <sphagnum/registry.hpp>

namespace sphagnum {

/// Such as "0.2.0".
std::string_view version();

struct SimulationOptions {
  /// Numbers or formulas that replace those of the scene's `parameters`.
  std::map<std::string, std::string> parameters;
  /// Default: a GPU if there is one.
  std::optional<Device> device;
  /// The processes that share the simulation; see <sphagnum/mpi.hpp>. Each of them makes the same calls and
  /// gets the same answers, except that `lend` and `snapshot` give its own part.
  Ranks ranks;
  /// If empty, nothing is written. The folder is left as it is until the simulation starts; the files of an
  /// earlier run then move to its subfolder `previous`.
  std::filesystem::path output_folder;
  /// Allows a folder that holds other output, and keeps nothing of an earlier run.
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

/// A particle's permanent number in its group.
using Id = std::int64_t;

/// One scene, loaded and ready to step. It belongs to one thread at a time, except for `cancel`. A call with
/// a bad argument throws an InputError and changes nothing.
class Simulation {
 public:
  /// Checks the scene and fills its groups; it writes nothing yet. `registry` is `built_in_plugins()` or
  /// `all_plugins()`, perhaps with stages of the host's own. Paths in the scene are relative to its name.
  Simulation(const Registry& registry, Source scene, const SimulationOptions& options = {});
  Simulation(const Registry& registry, const std::filesystem::path& scene,
             const SimulationOptions& options = {});
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  // Time

  /// Evaluates the initial state and writes the first output. The first step does it if need be.
  void start();
  /// Takes one step. It returns false instead if it is over, or cancelled. After a failure it throws
  /// an Error, the output so far is complete, and only `restore` lets it go on.
  bool step();
  /// Steps to exactly that time, which must lie between now and the scene's end. False if cancelled.
  bool advance_to(double time);
  /// All steps, and the finish. False if cancelled, and then it has not finished.
  bool run();
  /// Writes the output for the end, and `run.json` with that status.
  void finish(const std::string& status = "done");
  /// Makes the present or next `step`, `advance_to` or `run` return false before it takes another step. The
  /// one after goes on. Any thread, and a signal handler, may call it.
  void cancel() noexcept;
  /// Adds a function to call after each step. It may do anything but step. What it throws reaches the caller,
  /// and the simulation can go on.
  void on_step(std::function<void(Simulation&)> callback);

  /// Whether it has reached the end, or has finished or failed before that.
  bool is_over() const;
  double time() const;
  std::int64_t steps() const;
  /// The longest next step that is stable. Before the start, an estimate.
  double time_step() const;

  // Particles. Values go row after row, in the order of `ids`, or else in that of all ids. Positions are in
  // the scene's coordinates. The first output shows what was changed before the start.

  std::size_t count(const std::string& group);
  /// Ascending.
  std::vector<Id> ids(const std::string& group);
  std::vector<std::string> fields(const std::string& group) const;
  /// The numbers in one row.
  int components(const std::string& group, const std::string& field) const;
  /// A field that follows from others is brought up to date first.
  std::vector<double> read(const std::string& group, const std::string& field);
  std::vector<double> read(const std::string& group, const std::string& field, const std::vector<Id>& ids);
  /// `values` has one row for each particle, or one for all. A field that each step derives anew, such as a
  /// fluid's `pressure`, is refused.
  void write(const std::string& group, const std::string& field, const std::vector<double>& values);
  void write(const std::string& group, const std::string& field, const std::vector<Id>& ids,
             const std::vector<double>& values);
  /// Returns the new ids. Fields that `values` lacks get what the group's `initial` and the terms' `start`
  /// give.
  std::vector<Id> add_particles(const std::string& group, const std::vector<double>& positions,
                                const std::map<std::string, std::vector<double>>& values = {});
  void remove_particles(const std::string& group, const std::vector<Id>& ids);

  /// A field on the device as the last step left it, with no copy, until the next call other than these two.
  /// Its rows are in the order of the lent `id`, and positions count from `world().origin`.
  const Array& lend(const std::string& group, const std::string& field);
  Array& lend_to_write(const std::string& group, const std::string& field);

  // Parameters. A stage is known by its type, or by its `name`; the second of a type without one is `TYPE
  // #2`.

  std::vector<double> parameter(const std::string& stage, const std::string& name);
  /// Gives it these numbers from now on. One that decides the shape of the run, such as a radius, is refused.
  void set_parameter(const std::string& stage, const std::string& name, const std::vector<double>& numbers);

  // Walls and bodies

  /// About its centre of mass.
  Pose pose(const std::string& solid);
  /// Puts it there now. A wall goes on with these velocities and accelerations, in place of any motion that
  /// it had. A body goes on freely.
  void set_motion(const std::string& solid, const Pose& pose);
  /// What the particles do to it, with the torque about its centre of mass.
  Load force(const std::string& solid);

  // Measurements

  /// The latest row of the table NAME.csv, such as a gauge's. It starts the simulation if need be. With no
  /// output folder, the row is measured now.
  TableRow latest_row(const std::string& table);

  // State

  /// The whole state, between steps, with all that the host has changed. Taking it changes nothing.
  Snapshot snapshot();
  /// Goes back to a snapshot of this scene, and drops the output since. The steps that follow have the bits
  /// that they had then, on the same device.
  void restore(const Snapshot& snapshot);
  /// Writes a snapshot to the output folder, for `resume`.
  void checkpoint();

  // Inspection

  const World& world() const;
  const Device& device() const;
  Statistics statistics() const;
  /// For a reader: the counts, the memory, the disk space, the time step and the final pipeline.
  std::string summary() const;
  /// Checks the terms' units and what they claim to conserve, and logs a warning for each fault. Returns, for
  /// a reader, what each pair term conserves and under what it is invariant.
  std::string check_terms();
  /// The OpenCL C that the terms become.
  std::string generated_code() const;
  /// The groups as stages see them. A host changes them only through the calls above.
  const Groups& groups() const;
  Group& group(const std::string& name) const;

  /// Internal to the library. Whether the output folder already holds this very scene, run to its end.
  bool was_run_before() const;
  /// Internal to the library. Whether it has taken its output folder over.
  bool has_written() const;

 private:
  class Run;
  bool step_towards(double stop);

  std::unique_ptr<Run> run_;
};

/// Internal to the library. The status of what `check` writes: it is no result, so the next run replaces it.
constexpr const char* checked_status = "checked";
/// Internal to the library. `folder` itself, or its subfolder `check` if it holds a run.
std::filesystem::path folder_for_check(std::filesystem::path folder);

}  // namespace sphagnum
