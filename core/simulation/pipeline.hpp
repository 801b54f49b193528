#pragma once
#include "runtime/clock.hpp"
#include "stage_parameters.hpp"

namespace sphagnum {

class Refinement;

/// Runs a scene's stages, each when it is due.
class Pipeline {
 public:
  /// A `refinement` does the work of the scheme, the physics and the analysis.
  Pipeline(Context& context, StageList& stages, Refinement* of_refinement = nullptr)
      : refinement(of_refinement),
        context_(context),
        stages_(stages),
        clock_(model_of(context)),
        parameters_(context, stages) {}

  /// Lets the stages start. If the run is about to take over a `saved` state, the physics that it
  /// lacks waits for `start_added`.
  void start(const std::optional<State>& saved = {});
  bool has_waiting() const;
  /// Starts the stages that wait, and runs the `start` of all terms.
  void start_added();
  void evaluate_first();
  void write_first_output();
  /// Takes one step, shortened so that it ends no later than `stop`, and runs the stages that are then due.
  void step(double stop);
  /// The same for a level, with one step to that time.
  void step_to(double time);
  /// The first evaluation or the next step again, with no output. `after_stage` may look at what each stage
  /// has done.
  void replay_step(std::function<void(const std::string& stage)> after_stage);
  /// No replay will go back before that time.
  void forget_stops(double time) { clock_.forget_stops(time); }

  /// A host has changed the state.
  void note_change(bool outdates_rates) { is_outdated_ = is_outdated_ || outdates_rates; }
  /// Evaluates the rates of the present state: always, or only if a change has outdated them.
  void evaluate_again();
  void refresh();
  /// Runs the analysis that gives a field. The steps to come are as they would have been.
  void analyse(const Field& field);
  /// The output stage that writes NAME.csv. If there is none, it throws.
  StageSlot& writer_of(const std::string& table);
  /// Runs such a stage now, whether it is due or not.
  void measure(StageSlot& slot);

  /// The last step that is complete; -1 before the first evaluation.
  std::int64_t last_step() const { return is_evaluated_ ? context_.steps : -1; }
  /// After a failure: whether that came from an output stage.
  bool was_writing() const { return is_writing_; }
  StageParameters& parameters() { return parameters_; }
  const SchemeParts& parts() const { return stages_.parts(); }
  /// Whether a stage wants one of the present state. All that ever do want one of the last.
  bool asks_for_checkpoint(bool is_last) const;
  /// For the output stages, or for all others.
  void keep(const State& state, bool outputs);
  /// Runs the outputs that have not yet seen the present state.
  void write_last_output();
  /// Lets every stage finish, and then throws the first failure.
  void finish();

  /// Host time spent in output stages.
  std::map<std::string, double> output_seconds() const;

  Refinement* const refinement;

 private:
  /// Runs the chosen stages in the scene's order, with the analysis that they or the `needed` fields depend
  /// on.
  void run_stages(const std::function<bool(const StageSlot&)>& is_chosen,
                  const std::set<const Field*>& needed, bool takes_samples = false);
  void run_stage(StageSlot& slot);
  void exchange_particles();
  /// The context has the time at the step's end.
  void advance(double length);

  Context& context_;
  StageList& stages_;
  StepClock clock_;
  StageParameters parameters_;
  bool is_evaluated_ = false;
  bool is_outdated_ = false;
  /// The step at which an output stage joined a resumed run.
  std::int64_t output_added_at_ = -1;
  bool is_writing_ = false;
  std::optional<std::function<void(const std::string&)>> replay_;
};

}  // namespace sphagnum
