#pragma once
#include "pipeline.hpp"

namespace sphagnum {

/// Saves or restores all that decides the next steps. Output stages and files are not a part of that.
void keep_run(Context& context, Pipeline& pipeline, const State& state);

}  // namespace sphagnum
