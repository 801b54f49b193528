#pragma once
#include <atomic>
#include <chrono>
#include <deque>
#include <sphagnum/simulation.hpp>

#include "escapes.hpp"
#include "output/checkpoints.hpp"
#include "particle_access.hpp"
#include "post_mortem.hpp"
#include "run_folder.hpp"

namespace sphagnum {

/// The life of one run: loading, steps, output, checkpoints and failures.
class Simulation::Run {
 public:
  Run(const Registry& registry, Source file, const SimulationOptions& options);

  /// Restores the checkpoint that the options ask for, if there is one and that is not yet done.
  void resume();
  /// Resumes, or evaluates the initial state. It writes nothing.
  void begin();
  /// Also takes the output folder over, and writes the first output, which so shows a host's changes.
  void start();
  bool was_run_before() const { return context.ranks.any(folder_.holds_finished_run()); }
  /// Whether there is a step to take. It throws after a failure.
  bool can_step();
  bool is_over() const { return progress_ > Progress::running || is_at_end(); }
  /// One that does not pass `stop`.
  void step(double stop);
  void finish(const std::string& status);

  Snapshot snapshot();
  void restore(const Snapshot& saved);
  void checkpoint();

  /// Before a host changes the state: it refuses a run that is over.
  void begin_change();
  /// After that. With `outdates_rates`, they are evaluated again before anything uses them.
  void end_change(bool outdates_rates);
  /// Where `ids` is null, it stands for all.
  std::vector<double> read(const Group& group, const std::string& name, const std::vector<Id>* ids);
  void write(Group& group, const std::string& name, const std::vector<Id>* ids,
             const std::vector<double>& values);
  Load load_on(Group& solid);

  double time_step();
  std::string summary() const;
  Statistics statistics() const;

 private:
  enum class Progress { loaded, running, finished, failed };

  bool is_at_end() const { return context.time >= context.world.end_time; }
  void refresh();
  void take_folder();
  void keep(const State& state);
  /// `checkpoint` is the snapshot's file, if it has one.
  void take_over(const Snapshot& saved, const std::filesystem::path& checkpoint);
  void write_checkpoint();
  void close_step();
  void end_output();
  void look_after_folder();
  void report(const std::string& status, const std::string& error = {});
  void report_if_due();
  /// After a failure the output so far is completed, and the error gains the step and the time. If the work
  /// was a step, it also gains what a replay finds.
  template <class Work>
  void guard(const Work& work, std::optional<std::int64_t> step = {});

  SimulationOptions options_;
  Scene scene_;

 public:
  Context context;
  std::optional<ParticleAccess> particles;
  std::atomic<bool> is_cancelled = false;
  std::deque<std::function<void(Simulation&)>> callbacks;
  bool is_in_callback = false;

 private:
  /// A device may have served other simulations before.
  std::map<std::string, double> earlier_timings_;
  std::optional<Pipeline> pipeline_;
  Checkpoints checkpoints_;
  RunFolder folder_;
  std::optional<PostMortem> post_mortem_;
  Escapes escapes_;
  std::string record_;
  Progress progress_ = Progress::loaded;
  bool has_sought_checkpoint_ = false;
  bool has_folder_ = false;
  bool owes_first_output_ = false;
  bool is_resumed_ = false;
  std::int64_t checkpoint_step_ = -1;
  std::chrono::steady_clock::time_point next_report_;
  double step_seconds_ = 0;
  std::size_t launches_ = 0;
};

}  // namespace sphagnum
