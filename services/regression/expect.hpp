#pragma once
// Formulas over a run's tables.
#include "record.hpp"

namespace sphagnum::regression {

/// Refuses a formula that no tables could make sense of.
void check_syntax(const Text& expectation, const Constants& constants);
/// Says where a formula first fails to hold, if it does. An unknown table or column is an InputError.
std::optional<std::string> breach_of(const Text& expectation, const Constants& constants,
                                     const std::map<std::string, Columns>& tables);

}  // namespace sphagnum::regression
