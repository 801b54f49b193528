#pragma once
// What can be proved of a scheme's updates from their formulas.
#include "formula/graph.hpp"
#include "work.hpp"

namespace sphagnum {

/// Whether the updates of a stretch use a parameter, so that what is proved holds only until a host changes
/// one.
bool updates_use_parameters(const Model& model, const Work& work);

/// Whether with `dt` = 0 the updates of a stretch leave every field as it is.
bool updates_vanish_at_zero_step(const Model& model, const Work& work);

/// A part of a particle's move: a factor that is the same for all particles, times a vector field.
struct MoveShare {
  formula::NodeId factor;
  /// A field, or one and its remainder, which are added.
  std::vector<const Field*> fields;
};

/// How the updates of one part of a stretch move a group's particles, as a sum of such shares of the fields
/// that they find. Nothing if the move is no such sum. What they put into the position's remainder counts as
/// moved already.
std::optional<std::vector<MoveShare>> linear_move(formula::Graph& graph, const Model& model, const Work& work,
                                                  Part part, Group& group);

}  // namespace sphagnum
