#pragma once
// How a saved state goes on in a scene that has changed since.
#include "pipeline.hpp"

namespace sphagnum {

/// Refuses a state whose openings or walls are not those that the scene now makes.
void refuse_other_boundaries(const Context& context, const State& saved, const Location& where);

/// Fields that a saved state lacks, each with the value that its stage gave all particles.
using AddedFields = std::vector<std::tuple<Group*, Field*, std::vector<double>>>;

/// It must come before the groups are restored.
AddedFields added_fields(const Context& context, const State& saved);

/// Starts the stages that the state lacks, and gives the `added` fields what they would start with at the
/// present time and places. All other fields stay as they were restored.
void start_additions(Context& context, Pipeline& pipeline, const State& saved, const AddedFields& added);

}  // namespace sphagnum
