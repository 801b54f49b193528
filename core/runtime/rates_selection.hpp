#pragma once
#include "program/program.hpp"

namespace sphagnum {

/// Which of the model's terms each `rates` of a program evaluates.
class RatesSelection {
 public:
  using Terms = std::vector<const Term*>;

  /// Refuses an unknown name, and a term whose passes no `rates` evaluates.
  RatesSelection(const Model& model, const Program& program);

  /// In the scene's order.
  Terms terms_of(const Program::Rates& rates) const;
  /// Whether only `rates` within a `repeat` evaluate it, by name.
  bool is_iterated(const Term& term) const;
  /// What a step of zero evaluates: each different `rates` that is not in a `repeat`, less the terms that use
  /// `dt`. There is at least one.
  std::vector<Terms> for_zero_step() const;

 private:
  void collect(const std::vector<Program::Node>& nodes, bool is_in_loop);
  bool is_named(const Term& term) const;

  const Model& model_;
  std::vector<const Program::Rates*> all_;
  std::vector<const Program::Rates*> outside_loops_;
};

}  // namespace sphagnum
