#pragma once
#include "compiler/term_scope.hpp"

namespace sphagnum {

/// The energy per unit mass for one group, in a kernel's graph.
class EnergyFormula {
 public:
  /// Gives a field's present value in the kernel.
  using Reader = std::function<formula::Value(Field&)>;

  EnergyFormula(formula::Graph& graph, const Model& model, const std::string& formula, Group& group);

  formula::Number value(const Reader& read) const;
  /// Whether the energy depends on a field, or on the one whose rate that is.
  bool is_changed_by(const Field& field) const;
  /// The energy that was added as `field` went from `before` to its present value. A rate acts for `step`.
  formula::Number work(Field& field, const formula::Value& before, formula::Number step,
                       const Reader& read) const;

 private:
  formula::Number with_values(formula::NodeId root, const Reader& read) const;

  formula::Graph& graph_;
  /// The unknowns that stand for the fields in `root_`.
  std::map<Field*, formula::Value> unknowns_;
  formula::NodeId root_;
};

}  // namespace sphagnum
