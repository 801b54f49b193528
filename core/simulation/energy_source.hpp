#pragma once
#include "pipeline.hpp"

namespace sphagnum {

struct EnergySource {
  /// A sentence that names the term which adds the energy, or says that none does.
  std::string text;
  bool names_term = false;
};

/// Replays the run from its present state towards `failed_step`, and books the work of each term. It gives
/// nothing if the energy does not run away. Afterwards the state must be restored.
std::optional<EnergySource> find_energy_source(Context& context, Pipeline& pipeline,
                                               std::int64_t failed_step);

}  // namespace sphagnum
