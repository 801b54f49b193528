#pragma once
// A reduction to a global is two kinds of block. Ordinary ones store what each particle contributes, and a
// native one combines those values in a fixed order, and waits for the result.
#include <sphagnum/internal/guards.hpp>

#include "work.hpp"

namespace sphagnum {

/// Declares the global for the result of a `sum`, `mean`, `min` or `max` over the term's groups.
Global& declare_result(Model& model, const Term& term, Part part, const formula::Expression& reduction);

/// Adds the blocks, just before those of the term, pass and part of `place`.
void add_reduction(Model& model, Work& work, const formula::Expression& reduction, const Block& place);

/// Reduces a group's fields without its guards. It finds those again only when they may have changed.
class CountedRows {
 public:
  /// Over this rank's particles: a value for each component, and then their number.
  std::vector<double> reduce(const Group& group, const Field& field, Reduction reduction);

 private:
  std::optional<Array> rows_;
  std::pair<std::uint64_t, std::uint64_t> version_;
};

/// The greatest of a level's own result for a reduction and the latest of the other levels.
double peak_over_levels(Model& model, const std::string& key, double own);

}  // namespace sphagnum
