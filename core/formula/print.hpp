#pragma once
// Prints a graph as OpenCL C, for one particle a work-item or for explicit vectors of particles.
#include <sphagnum/kernel.hpp>

#include "graph.hpp"

namespace sphagnum::formula {

/// The shape of printed code. Its types are `reals`, `integers` and `flags`, each of `lanes` particles.
struct Dialect {
  Scalar real = Scalar::float32;
  int lanes = 1;

  /// The macros that give those types their meaning.
  std::string prelude() const;
  static std::string type_of(Kind kind);
  /// A constant, as one scalar.
  std::string number(const Node& node) const;

  /// Statements that load the rows of `components` values at `row` from `array` as `<name>0`, `<name>1`, ...
  std::string load(const std::string& name, Kind kind, const std::string& array, int components) const;
  /// Statements that store `values` as the rows at `row`.
  std::string store(const std::vector<std::string>& values, Kind kind, const std::string& array) const;
};

/// Writes the statements that compute nodes, each node once.
class Printer {
 public:
  /// `name_of_leaf` gives the code for a node that is supplied from outside, which every input and parameter
  /// must be. It may first add statements to `code`.
  using Leaves = std::function<std::optional<std::string>(NodeId)>;
  Printer(const Graph& graph, Dialect dialect, std::string& code)
      : graph_(graph), dialect_(dialect), code_(code) {}

  /// Adds the statements for `roots` that are still missing, and returns an expression for each.
  std::vector<std::string> print(std::span<const NodeId> roots, const Leaves& name_of_leaf, int indent);

  /// What has been computed so far. A loop saves it before its body and restores it afterwards.
  std::map<NodeId, std::string> names;

 private:
  std::string literal(const Node& node) const;
  std::string expression(const Node& node, const std::vector<std::string>& operands) const;

  const Graph& graph_;
  Dialect dialect_;
  std::string& code_;
  /// Variables are numbered as they are printed, since the ids of nodes shift with the values of parameters.
  int variables_ = 0;
};

}  // namespace sphagnum::formula
