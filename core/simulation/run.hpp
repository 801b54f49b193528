#pragma once
#include <atomic>
#include <deque>
#include <sphagnum/simulation.hpp>

#include "escapes.hpp"
#include "host_access.hpp"
#include "post_mortem.hpp"
#include "refinement.hpp"
#include "run_output.hpp"

namespace sphagnum {

/// The life of one run: loading, steps, saving and restoring, and failures.
class Simulation::Run : public LiveRun {
 public:
  Run(const Registry& registry, Source file, const SimulationOptions& options);

  /// Restores the checkpoint that the options ask for, if there is one and that is not yet done.
  void resume();
  void begin() override;
  /// Also takes the output folder over, and writes the first output, which so shows a host's changes.
  void start();
  bool was_run_before() const { return context.ranks.any(output_.folder.holds_finished_run()); }
  /// Whether there is a step to take. It throws after a failure.
  bool can_step();
  bool is_over() const { return progress_ > Progress::running || is_at_end(); }
  /// Takes one step, shortened so that it ends no later than `stop`.
  void step(double stop);
  void finish(const std::string& status);

  Snapshot snapshot();
  void restore(const Snapshot& saved);
  void checkpoint();

  void begin_change() override;
  void begin_particle_change() override;
  void end_change(bool outdates_rates) override;
  void refresh() override;
  bool has_failed() const override { return progress_ == Progress::failed; }
  void guarded(const std::function<void()>& work) override;

  double time_step();
  std::string summary() const;
  Statistics statistics() const;

 private:
  enum class Progress { loaded, running, finished, failed };

  bool is_at_end() const { return context.time >= context.world.end_time; }
  void take_folder();
  void keep(const State& state);
  /// `checkpoint` is the snapshot's file, if it has one.
  void take_over(const Snapshot& saved, const std::filesystem::path& checkpoint);
  void write_checkpoint();
  void close_step();
  void end_output();
  /// After a failure the output so far is completed, and the error gains the step and the time. If the work
  /// was a step, it also gains what a replay finds.
  template <class Work>
  void guard(const Work& work, std::optional<std::int64_t> step = {});

  SimulationOptions options_;
  RunDescription description_;
  Scene scene_;

 public:
  Context context;
  std::optional<HostAccess> host;
  std::atomic<bool> is_cancelled = false;
  std::deque<std::function<void(Simulation&)>> callbacks;
  bool is_in_callback = false;

 private:
  /// A device may have served other simulations before.
  std::map<std::string, double> earlier_timings_;
  RunOutput output_;
  std::optional<Refinement> refinement_;
  std::optional<StageList> stages_;
  std::optional<Pipeline> pipeline_;
  std::optional<PostMortem> post_mortem_;
  Escapes escapes_;
  std::string record_;
  Progress progress_ = Progress::loaded;
  bool has_sought_checkpoint_ = false;
  bool owes_first_output_ = false;
  double step_seconds_ = 0;
  std::size_t launches_ = 0;
};

}  // namespace sphagnum
