#pragma once
// The `step` of a scheme file, as it is written.
#include <set>
#include <sphagnum/options.hpp>

#include "formula/syntax.hpp"

namespace sphagnum {

struct StepItem {
  enum class Action { rates, each, each_field, set, repeat, sequence };

  Action action = Action::sequence;
  Location where;
  /// A condition on the scheme's parameters.
  Text when;
  /// Of `rates`: the parts and stages, and the fraction of the step.
  std::vector<Text> parts;
  Text at;
  /// Of `each` and `each_field`.
  std::vector<formula::Statement> statements;
  std::vector<Text> groups;
  std::vector<Text> only;
  std::vector<Text> except;
  /// Whether `each_field` counts the position among the fields, with the velocity as its rate.
  bool includes_motion = true;
  /// Of `set`: variables and their formulas.
  std::vector<std::pair<Text, Text>> assignments;
  /// Of `repeat` and `do`.
  std::vector<StepItem> body;
  Text until;
  Text at_most;
  Text count;
};

/// In `rates`, all the terms that no `rates` names.
constexpr std::string_view other_terms = "others";

std::vector<StepItem> read_step(const Setting& sequence);

/// The fields from which these items change the field `target`, directly or by way of `let`.
std::set<std::string> fields_behind(const std::vector<StepItem>& items, const std::string& target);

}  // namespace sphagnum
