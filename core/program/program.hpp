#pragma once
// A step, as data: what a scheme file comes to in one scene.
#include <variant>

#include "formula/syntax.hpp"
#include "model.hpp"

namespace sphagnum {

/// A formula whose greatest value over some particles, or zero if that is greater, is taken in the kernel
/// that ends a stretch. That costs no launch, and has single precision.
struct Peak {
  Groups groups;
  formula::Expression formula;
  Global* result;
  /// The formula is a square, and the result its root.
  bool takes_root = false;
  /// If it goes over all the levels of a refined scene: the key of its reduction.
  std::string shared_key = {};
};

struct Program {
  struct Node;

  /// Statements for each particle of some groups.
  struct ForEach {
    std::vector<std::pair<Group*, std::vector<formula::Statement>>> updates;
  };
  /// The passes of some terms, which gather over the relation.
  struct Rates {
    /// Parts, stages and `other_terms`.
    std::vector<Text> names;
    /// The time, as a fraction of the step.
    double at = 1;
  };
  struct Assignment {
    Global* variable;
    formula::Expression value;
    std::string name;
  };
  /// Runs its body, and then asks `until`.
  struct Repeat {
    std::vector<Node> body;
    std::optional<formula::Expression> until;
    formula::Expression at_most;
    /// Gets the number of rounds, if it is not null.
    Global* count = nullptr;
    Location where;
  };
  struct Node {
    std::variant<ForEach, Rates, Assignment, Repeat> action;
  };

  /// Gives the program's own formulas their parameters, functions and globals. Its groups are those that
  /// the scheme moves, over which these formulas reduce.
  Term scope;
  std::vector<Node> step;
  formula::Expression time_step;
  /// Taken at the end of each step.
  std::vector<Peak> peaks;
  /// The parts that the scheme has under some settings, which `rates` may name under all.
  std::vector<std::string> part_names;
};

/// In a program's statements, a position as it is stored: from the scene's origin.
constexpr std::string_view stored_position = "_stored_position";

/// A statement after which the names that `let` has given are forgotten.
inline formula::Statement end_of_scope() { return {}; }

}  // namespace sphagnum
