#pragma once
#include <sphagnum/group.hpp>
#include <sphagnum/internal/pair_search.hpp>
#include <sphagnum/options.hpp>

namespace sphagnum {

/// Statements that run once a particle, once a neighbour, and once a particle again.
struct Pass {
  Text before;
  Text pair;
  Text after;
};

/// A plugin's own code in the place of statements. It cannot be fused, but it is ordered among the other
/// passes by the fields that it names, and finds them all in memory.
struct NativePass {
  enum class When { start, evaluation, step };
  struct Call {
    /// Some or all of the term's groups.
    Groups groups;
    /// As `t` and `dt` in statements; the step is zero except after a step.
    double time = 0;
    double step = 0;
    /// If it reads neighbours: up to date for each of the groups with each of `from`, within the radius.
    const PairSearch* search = nullptr;
    double radius = 0;
  };

  When when = When::evaluation;
  std::vector<Text> reads;
  /// Fields of the term's `from`.
  std::vector<Text> neighbor_reads;
  /// In an evaluation it adds to a rate or a scratch field, and replaces any other.
  std::vector<Text> writes;
  std::function<void(const Call&)> run;
  /// If set, it is called once all fields are declared, and may refuse them.
  std::function<void()> check;
  /// Internal to the library: it also goes through the neighbours on other ranks.
  bool reads_halos = false;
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
  /// The stage under whose name its time is booked; by default its own.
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
  /// They follow the statements of `start`, `passes` or `step`.
  std::vector<NativePass> native_passes;

  /// Lets a name in its text stand for the field that a scene chose.
  void rename_field(const std::string& from_name, const Text& chosen);
};

}  // namespace sphagnum
