#pragma once
// A stretch is a part of a program that runs with no decision of the host's: updates, at most one evaluation
// of passes, and more updates. Its Work is what it has to do, checked and in order.
#include "block.hpp"

namespace sphagnum {

enum class Purpose {
  /// A stretch of the scheme's step.
  step,
  /// The `start` of the scene's terms.
  start,
  /// The same for particles that are about to join a group.
  newcomers,
  /// The passes of one term, with a relation of their own.
  analysis,
  /// Reductions that only look at the state.
  measurement
};

struct Work {
  /// A formula of the final state, whose greatest value is wanted.
  struct Measure {
    const Term* term;
    Group* group;
    formula::Expression formula;
    std::size_t result;
    bool skips_guards = false;
  };

  Purpose purpose = Purpose::step;
  /// It gets the time of kernels that serve no term.
  std::string stage;
  /// Whether it evaluates the rates, and whether the terms' `step` and `time_step` follow.
  bool has_rates = false;
  bool ends_step = false;
  /// Those whose kernels come first, in this order.
  Groups groups;
  std::vector<Block> blocks;
  std::vector<Measure> measures;
  /// The terms' `time_step`. Their results are the greatest reciprocals.
  std::vector<Measure> limits;
  std::size_t results = 0;
  /// What the other stretches of its step write.
  std::set<const Field*> written_elsewhere;
  /// Positions whose moves are reported with Group::add_travel. Any other store counts as an edit.
  std::set<const Field*> bounded_positions;
  /// In place of the model's.
  std::unique_ptr<Relation> own_relation;

  /// What its blocks and measures point at, beside the model's terms.
  std::deque<Term> own_terms;
  std::deque<NativePass> own_passes;
  /// From a measure's text and groups to its result, so that each is taken once.
  std::map<std::pair<std::string, Groups>, std::size_t> known_measures;

  Relation& relation(Model& model) const { return own_relation ? *own_relation : model.relation(); }
  std::vector<const Field*> fields_read() const;
  std::vector<const Field*> fields_read_of_neighbors() const;
  std::vector<const Field*> fields_written() const;
  /// Whether a pass writes it, so that each run derives it anew.
  bool derives(const Field& field) const;
};

/// Adds the blocks of terms to a Work, and checks each.
class WorkBuilder {
 public:
  WorkBuilder(Model& model, Work& work) : model_(model), work_(work) {}

  /// Statements for each of the term's groups.
  void add_statements(const Term& term, Part part, const Text& text);
  void add_block(Block block);
  void add_start(const Term& term);
  void add_passes(const Term& term, bool is_iterated = false);
  /// Its `step` and `time_step`.
  void add_step(const Term& term);
  /// Reductions over the term's groups. `place` gives their blocks a term, a pass and a part.
  void add_reductions(const std::vector<formula::Expression>& reductions, const Block& place);
  /// Returns the index of its result.
  std::size_t add_maximum(const Term& term, const Groups& groups, const formula::Expression& formula);

 private:
  /// Adds the reductions that the statements need and that are not among `taken`, and then their blocks.
  void add_blocks(const Block& place, const Text& text, std::set<std::string>& taken);
  /// `place` has Part::before for the passes of an evaluation.
  void add_passes(Block place, const std::vector<Pass>& passes);
  Groups sources_of(const Term& term, const Pass& pass) const;
  void add_native_blocks(const Term& term, NativePass::When when, bool is_iterated = false);
  void check_measure(const Work::Measure& measure) const;

  Model& model_;
  Work& work_;
};

/// Lets the transforms choose among the blocks of a step's stretches, and puts those in order.
void finish_works(const Model& model, const std::vector<Work*>& works);

}  // namespace sphagnum
