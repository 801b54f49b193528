#pragma once
#include "formula/graph.hpp"
#include "formula/syntax.hpp"
#include "program/model.hpp"

namespace sphagnum {

/// A formula of a term's parameters and globals, which the host evaluates in double precision. The results of
/// its reductions must be declared, and someone else must take them.
class HostFormula {
 public:
  /// `step` is what `dt` stands for.
  HostFormula(const Model& model, const Term& term, formula::Expression expression, const double& step);

  std::size_t components() const { return roots_.size(); }
  const Location& where() const { return expression_.where; }
  /// Refuses a vector or a matrix.
  HostFormula& expect_number();
  std::vector<double> evaluate();

 private:
  void compile();

  const Model* model_;
  const Term* term_;
  formula::Expression expression_;
  const double* step_;
  std::uint64_t revision_ = 0;
  formula::Graph graph_;
  std::vector<formula::NodeId> roots_;
};

}  // namespace sphagnum
