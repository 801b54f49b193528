#pragma once
// What can be said of a scene once it is loaded.
#include "stage_list.hpp"

namespace sphagnum {

class Refinement;

void refuse_if_too_large(const Context& context, const Scene& scene);
/// A misspelt name in `initial` would otherwise pass for a new field.
void warn_of_unread_fields(const Context& context, const StageList& stages, const Group& group,
                           const std::map<const Field*, Location>& new_fields);
/// The longest next step that is stable. Before the first, an estimate.
double expected_time_step(const Context& context, const StageList& stages);
std::string summary_of(const Context& context, const StageList& stages, const Refinement* refinement);

}  // namespace sphagnum
