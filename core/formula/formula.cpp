#include <algorithm>
#include <limits>

#include "value.hpp"

namespace sphagnum {

struct Formula::Compiled {
  formula::Graph graph;
  std::vector<formula::NodeId> variables;
  std::vector<formula::NodeId> results;
};

Formula::Formula(const Text& text, const Constants& constants, const std::vector<std::string>& variables) {
  auto compiled = std::make_shared<Compiled>();
  formula::Scope scope(compiled->graph, constants.dimensions, std::numeric_limits<double>::epsilon());
  scope.add(constants);
  for (const std::string& name : variables) {
    compiled->variables.push_back(compiled->graph.input(formula::Kind::real, formula::varies::with_self));
    scope.values[name] = formula::Number{&compiled->graph, compiled->variables.back()};
  }
  for (const formula::Number part : scope.lower(formula::parse_expression(text)).parts) {
    compiled->results.push_back(part.id);
  }
  compiled_ = std::move(compiled);
}

std::size_t Formula::components() const { return compiled_->results.size(); }

bool Formula::is_constant() const {
  return std::ranges::all_of(compiled_->results,
                             [&](formula::NodeId id) { return compiled_->graph[id].varies == 0; });
}

std::vector<double> Formula::evaluate(std::span<const double> variables) const {
  const auto& [graph, inputs, results] = *compiled_;
  const std::size_t rows = inputs.empty() ? 1 : variables.size() / inputs.size();
  if (rows * inputs.size() != variables.size())
    throw Error("a formula was given an incomplete row of variables");
  return graph.evaluate_rows(results, inputs, variables);
}

Formula Formula::derivative(std::size_t variable) const {
  auto compiled = std::make_shared<Compiled>(*compiled_);
  for (formula::NodeId& result : compiled->results) {
    result = formula::differentiate(compiled->graph, result, compiled->variables.at(variable));
  }
  return Formula(std::move(compiled));
}

}  // namespace sphagnum
