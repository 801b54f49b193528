#pragma once
#include "launch.hpp"

namespace sphagnum {

enum class Purpose {
  /// The passes of the scene's terms, between a scheme's updates.
  rates,
  /// The `start` of the scene's terms.
  start,
  /// The passes of one term, with a search of their own.
  analysis
};

class FusedEvaluation : public Evaluation {
 public:
  FusedEvaluation(Context& context, Purpose purpose, EvaluationPlan plan,
                  const std::optional<Term>& analysed = {});

  /// Type-checks and orders the work, once every term is known.
  void check();
  /// In its place: takes the `start` of a fluid's terms, for particles that are to join it.
  void check_newcomers(const Group& fluid, Group& newcomers);
  /// Fuses it for the groups as they are now. Running does so whenever it has to.
  void fuse_kernels();
  void require_lists();
  EvaluationResult run(double time, double step) override;

  std::vector<const Field*> fields_read() const;
  std::vector<const Field*> fields_read_of_neighbors() const;
  std::vector<const Field*> fields_written() const;
  /// Whether a pass writes it, so that each run derives it anew.
  bool derives(const Field& field) const;
  /// Warns of forces that will lack a part, once more of them are wanted.
  void review_reactions() const;
  /// A line for each kernel.
  std::string description();
  std::string code() const;
  Purpose purpose() const { return purpose_; }
  /// The least of the terms' limits on the time step that need no particle's state.
  double constant_time_step_limit() const;

 private:
  void add_blocks(std::vector<Block>& blocks, const Term& term, Part part, std::size_t pass,
                  const Text& text) const;
  void add_updates(const std::vector<EvaluationPlan::Update>& updates, Part part);
  void add_measure(const Term& term, const Text& formula, bool is_limit);
  void add_buffer_updates();
  /// Tells the search how far the buffers will move, and returns the time since they last did.
  double advance_buffers(double time);
  HaloSearch& search();
  void refuse_blind_passes() const;
  std::vector<double> read_results(const std::map<formula::NodeId, double>& inputs);
  void remove_outsiders();

  Context& context_;
  Purpose purpose_;
  EvaluationPlan plan_;
  /// The scheme's updates and maxima, or the term to analyse.
  std::deque<Term> own_terms_;
  std::optional<HaloSearch> own_search_;
  Work work_;
  std::unique_ptr<Fusion> fusion_;
  std::vector<Launch> launches_;
  /// A row for each of many runs, so that clearing them is rare: the results, then the counters of each
  /// launch.
  std::optional<Array> results_;
  std::size_t result_row_ = 0;
  double longest_step_ = 0;
  /// Where the squares of the buffers' greatest speeds begin among the results.
  std::size_t first_buffer_speed_ = 0;
  /// Where the solids' results begin, if it ends a step.
  std::optional<std::size_t> first_bound_;
};

/// Finds the particle whose state is no longer finite, and says which terms wrote those fields.
std::string describe_breakdown(const Context& context, const Work& work);

}  // namespace sphagnum
