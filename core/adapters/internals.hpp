#pragma once
#include <deque>
#include <sphagnum/diagnosis.hpp>
#include <sphagnum/internal/drawing.hpp>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/true_shape.hpp>
#include <sphagnum/program_scheme.hpp>
#include <sphagnum/solid_mover.hpp>
#include <sphagnum/stage.hpp>

#include "buffers.hpp"
#include "nesting.hpp"
#include "parallel/partition.hpp"
#include "runtime/executor.hpp"
#include "turnover.hpp"

namespace sphagnum {

/// What stands behind a Context: the model, and what the released interfaces for plugins need beside it.
struct Context::Internals {
  const Registry& registry;
  Model model;

  /// One for each of the scene's groups.
  std::vector<Region> regions;
  /// Of the shapes that stages have made.
  std::deque<Options> shape_options;
  /// It is set while the groups are filled.
  std::function<bool(const Vector&)> is_in_solid;
  bool fills_true_shapes = false;
  /// Of the solids that are more than cubes around their particles, while the scene loads.
  std::map<const Group*, TrueShape> true_shapes;
  std::map<const Group*, Setting> initial;
  std::set<const Field*> initialised;
  /// With several ranks, once the scene is loaded.
  std::optional<Partition> partition;
  std::unique_ptr<SolidMover> solids;
  /// By name, so that the order of stages does not matter.
  std::map<std::string, OpenBoundary*> open_boundaries;
  BufferStates buffers;
  std::vector<Drawing> drawings;
  std::map<const Group*, GroupNotes> group_notes;

  /// In a refined scene and its levels.
  Nesting* nesting = nullptr;
  std::optional<std::size_t> level;
  std::optional<FilledPart> filled_part;
  /// By the stages' keys.
  std::map<std::string, StageOnLevels> stages_on_levels;

  Stretches stretches;
  /// They fill the scheme's stretches, once all fields and terms are known.
  std::vector<std::function<void()>> planners;
  /// Once they are filled.
  std::optional<Turnover> turnover;
  EnergyModel energy_model;
  /// If the scheme is a file: its own scope, its step, the names of its variables, and what runs it.
  const Term* scheme_scope = nullptr;
  const Program* program = nullptr;
  std::vector<std::string> scheme_variables;
  const Executor* executor = nullptr;

  std::set<std::string> listed_stages;
  std::map<std::string, std::vector<const Options*>> listed_shapes;
  /// The further forms of the scheme that the scene needs.
  std::vector<std::shared_ptr<const SchemeRecipe>> scheme_variants;

  /// Of the stage that is being made or prepared, for the terms that it adds.
  std::string stage_key;
  /// While the scheme is at work, this takes the terms that it adds.
  std::function<void(Term)> add_scheme_part;
  /// While a plugin is made in the place of one of those, whose groups are then its defaults.
  const Term* replaced_part = nullptr;
};

inline Model& model_of(const Context& context) { return context.internals().model; }

/// Adds a term to the model, under a key of its own.
void keep_term(Model& model, Term term);

}  // namespace sphagnum
