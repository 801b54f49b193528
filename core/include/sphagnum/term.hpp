#pragma once
#include <sphagnum/group.hpp>
#include <sphagnum/options.hpp>

namespace sphagnum {

/// Statements that run once a particle, once a neighbour, and once a particle again.
struct Pass {
  Text before;
  Text pair;
  Text after;
};

/// A term file as it is used in one scene: with its groups, and with values for its parameters.
struct Term {
  struct Value {
    ParameterType type = ParameterType::real;
    std::vector<double> numbers;
    /// In place of the numbers, if they vary with `x`, `y`, `z` or `t`.
    std::vector<Text> formulas;
  };

  std::string name;
  /// The stage under whose name its time is booked.
  std::string stage;
  Location where;
  std::map<std::string, Value> parameters;
  std::vector<FieldDeclaration> fields;
  /// From a name in its text to the field that it stands for, where a scene chooses the field.
  std::map<std::string, std::string> aliases;
  Groups groups;
  Groups from;
  /// A formula; if empty, the scheme's support.
  Text radius;
  std::vector<Pass> passes;
  Text start;
  Text step;
  Text time_step;

  /// Lets a name in its text stand for the field that a scene chose.
  void rename_field(const std::string& from_name, const Text& chosen);
};

}  // namespace sphagnum
