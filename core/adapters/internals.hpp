#pragma once
#include <deque>
#include <set>
#include <sphagnum/internal/solid_mover.hpp>
#include <sphagnum/stage.hpp>

#include "buffers.hpp"
#include "runtime/energy_audit.hpp"
#include "runtime/fused_evaluation.hpp"

namespace sphagnum {

/// The part of a Context that only the core uses.
struct Context::Internals {
  const Registry& registry;
  /// The scene's, and then those of open boundaries.
  std::vector<std::unique_ptr<Group>> groups;
  /// One for each of the scene's groups.
  std::vector<Region> regions;
  std::map<const Group*, Setting> initial;
  std::set<const Field*> initialised;
  /// Those of the scheme's evaluations, in the scene's order.
  std::deque<Term> terms;
  /// With several ranks, once the scene is loaded.
  std::optional<Partition> partition;
  std::optional<HaloSearch> search;
  std::unique_ptr<SolidMover> solids;
  std::vector<std::unique_ptr<FusedEvaluation>> evaluations;
  std::size_t rate_evaluations = 0;
  std::optional<FaultTrace> trace;
  EnergyModel energy_model;
  std::optional<EnergyAudit> audit;
  /// While the scheme is at work, this takes the terms that it adds.
  std::function<void(Term)> add_scheme_part;
  /// While a plugin is made in the place of one of those, whose groups are then its defaults.
  const Term* replaced_part = nullptr;
  /// By name, so that the order of stages does not matter.
  std::map<std::string, OpenBoundary*> open_boundaries;
  std::map<std::string, BufferState> buffers;
};

/// The search that evaluations share.
HaloSearch& shared_search(Context& context);

/// Declares a term's fields in its `groups`, and in its `from`, where they are not integrated.
void declare_fields(const Term& term);

}  // namespace sphagnum
