#pragma once
#include "adapters/internals.hpp"
#include "scene/scene.hpp"
#include "scheme_parts.hpp"

namespace sphagnum {

/// A scene's stages, and when each of them runs.
class Pipeline {
 public:
  /// Makes the stages, the scheme first.
  Pipeline(Context& context, const Scene& scene);

  /// Checks all stages and terms, once every field is declared.
  void prepare();
  void review();
  /// Whether a term or a stage reads a field, other than to write it to a file with all the rest.
  bool is_read(const Field& field) const;

  /// Lets the stages start. If the run is about to take over the `saved` stages' state, the physics that it
  /// lacks waits for `start_added`.
  void start(const std::optional<State>& saved = {});
  bool has_waiting() const;
  /// Starts the stages that wait, and runs the `start` of all terms.
  void start_added();
  void evaluate_first();
  void write_first_output();
  /// Takes the longest stable step that does not pass `stop`, the end or a time to land on, and runs what is
  /// due.
  void step(double stop);
  /// The first evaluation or the next step again, with no output. `after_stage` may look at what each stage
  /// has done.
  void replay_step(std::function<void(const std::string& stage)> after_stage);
  /// No replay will go back before that time.
  void forget_stops(double time) { stops_.erase(stops_.begin(), stops_.upper_bound(time)); }

  /// A host has changed the state.
  void note_change(bool outdates_rates) { is_outdated_ = is_outdated_ || outdates_rates; }
  /// Evaluates the rates of the present state: always, or only if a change has outdated them.
  void evaluate_again();
  void refresh();
  /// Whether a field follows from others, so that what a host wrote in it would be lost.
  bool derives(const Field& field) const;
  /// Runs the analysis that gives a field. The steps to come are as they would have been.
  void analyse(const Field& field);

  /// The last step that is complete; -1 before the first evaluation.
  std::int64_t last_step() const { return is_evaluated_ ? context_.steps : -1; }
  /// After a failure: whether that came from an output stage.
  bool was_writing() const { return is_writing_; }
  const SchemeParts& parts() const { return parts_; }
  bool has_stage(const std::string& name) const;
  bool has_just_run(const std::string& name) const;
  /// For the output stages, or for all others.
  void keep(const State& state, bool outputs);
  /// Runs the outputs that have not yet seen the present state.
  void write_last_output();
  /// Lets every stage finish, and then throws the first failure.
  void finish();

  /// An estimate of the first step's length.
  double first_time_step() const;
  /// An estimate of all that the run writes.
  double output_bytes() const;
  std::string description() const;
  /// Host time spent in output stages.
  std::map<std::string, double> output_seconds() const;

 private:
  struct Slot {
    std::string name;
    Phase phase;
    Location where;
    std::unique_ptr<Stage> stage;
    /// Its name in a snapshot.
    std::string key = name;
    double next_time = 0;
    /// The step at which it last ran.
    std::int64_t last_step = -1;
    double seconds = 0;
    bool is_waiting = false;
  };

  /// Takes over the stages that replace parts of the scheme.
  void adopt(std::vector<SchemeParts::Replacement> replacements);
  /// Adds the stages that supply the fields which others want, and which nothing declares.
  void add_suppliers();
  /// Runs the chosen stages in the scene's order, with the analysis that they or the `needed` fields depend
  /// on.
  void run_stages(const std::function<bool(const Slot&)>& is_chosen, std::set<const Field*> needed);
  void run_stage(Slot& slot);
  void exchange_particles();

  Context& context_;
  SchemeParts parts_;
  std::vector<Slot> slots_;
  Scheme* scheme_ = nullptr;
  bool is_evaluated_ = false;
  bool is_outdated_ = false;
  /// The step at which an output stage joined a resumed run.
  std::int64_t output_added_at_ = -1;
  /// Those that steps have landed on, for a replay.
  std::set<double> stops_;
  bool is_writing_ = false;
  std::optional<std::function<void(const std::string&)>> replay_;
  FusedEvaluation* start_evaluation_ = nullptr;
  std::set<const Field*> read_by_terms_;
  /// Those of them that the evaluation does not derive itself.
  std::set<const Field*> needed_each_step_;
};

}  // namespace sphagnum
