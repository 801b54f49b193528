#pragma once
// The statements of `each` and `each_field`, written out for one group. They may declare internal fields.
#include "program.hpp"
#include "step_file.hpp"

namespace sphagnum {

/// `+=` and `-=` on the position and on a field that has a rate become Kahan's compensated sum, so that small
/// steps are not lost on large values.
std::vector<formula::Statement> each_particle(const StepItem& item, Group& group);

/// The same once for each field that has a rate, for which `i.value`, `i.rate`, `i.remainder` and the
/// `copies` stand. If the group `moves`, its position is such a field.
std::vector<formula::Statement> each_field(const StepItem& item, Group& group, bool moves,
                                           const std::vector<Text>& copies);

}  // namespace sphagnum
