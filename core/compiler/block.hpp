#pragma once
// A block is one list of statements of one term, for one group: the unit that is ordered and fused.
#include <set>
#include <sphagnum/context.hpp>

#include "formula/syntax.hpp"

namespace sphagnum {

using Action = formula::Statement::Action;

/// Where in an evaluation a block stands. `lead` and `trail` are the scheme's own updates.
enum class Part { start, lead, before, pair, after, trail, step };

/// What a block does with fields, each with the first place that does it.
struct Access {
  struct Write {
    /// Of the first statement. `-=` counts as `+=`.
    Action action;
    Location where;
    /// Whether all statements accumulate in that one way, so that their order does not matter.
    bool commutes;
  };
  /// Own fields whose value from before the block is read.
  std::map<Field*, Location> reads;
  std::map<Field*, Location> neighbor_reads;
  std::map<Field*, Write> writes;
};

struct Block {
  const Term* term;
  Part part;
  /// The pass, within its term.
  std::size_t pass;
  Group* group;
  std::vector<formula::Statement> statements;
  Access access;
  /// Blocks of one slot run together. Odd slots hold pair blocks, and even ones the others.
  int slot = 0;
  /// In place of the statements. It is scheduled like work for single particles, so it never parts the pair
  /// blocks of a slot.
  const NativePass* native = nullptr;
  /// Of a native pass that reads neighbours.
  double radius = 0;

  bool is_pass() const { return part >= Part::before && part <= Part::after; }
};

/// Type-checks a block, finds its access, and refuses what its part may not do.
void analyse(const Context& context, Block& block);

/// How far a term's neighbours count, for one of its groups.
double radius_of(const Context& context, const Term& term, Group& group);

/// Puts the blocks of passes, given in the scene's order, into an order that their reads and writes allow,
/// and gives them the fewest slots. Refuses cycles, and reads of what an earlier evaluation left.
void schedule(std::vector<Block>& blocks);

inline bool starts_afresh(const Field& field) {
  return field.declaration().role == FieldRole::rate || field.declaration().role == FieldRole::scratch;
}

}  // namespace sphagnum
