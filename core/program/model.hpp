#pragma once
#include <algorithm>
#include <deque>
#include <sphagnum/log.hpp>
#include <sphagnum/term.hpp>

#include "frozen_pairs.hpp"
#include "particles/globals.hpp"
#include "relation.hpp"

namespace sphagnum {

class Transform;

/// What programs are compiled for, and run on: the particles, the terms, and the names that formulas see.
struct Model {
  Group& group(const Text& name) const;
  /// The groups with any of these names, kinds or materials.
  Groups select(const std::vector<Text>& names) const;
  /// Those that the parameter `groups` names; without it the fluids, or else all.
  Groups select(const Options& options) const;
  Groups of_kind(GroupKind kind) const;
  /// A group that is not among the scene's, and whose particles are of the same matter as the original's.
  Group& add_stand_in(const Group& original, const std::string& name);
  /// The group itself, unless it is such a stand-in.
  const Group& original_of(const Group& group) const;

  /// The relation that the scene's terms share.
  Relation& relation();
  /// The pairs that were within the radius at the start. Terms that ask for the same ones share them.
  FrozenPairs& frozen(const PairSearch::Pairs& pairs);
  /// The particles in one row of a generated kernel.
  int lanes() const;
  /// Such as "particle 17 of 'water' at (0.1, 0.2)".
  std::string describe_particle(const Group& group, std::size_t index) const;

  /// A term's parameter, as a host may have changed it.
  Term::Value parameter(const Term& term, const std::string& name) const;
  /// The term that gives a group a function of that name, if any does.
  const Term* giver_of_function(const Group& group, const std::string& name) const;

  const Device device;
  const Ranks ranks;
  World world;
  const Log log;
  /// During a step, the time and the count at its end.
  double time = world.start_time;
  std::int64_t steps = 0;
  std::size_t rate_evaluations = 0;

  /// The scene's, and then the stand-ins.
  std::vector<std::unique_ptr<Group>> owned_groups;
  /// The scene's, in its order.
  Groups groups;
  std::map<const Group*, const Group*> originals;
  /// The names of all materials that the scene could use.
  std::vector<std::string> materials;
  /// For each group, from the name of a function of its material to the term that has it.
  std::map<const Group*, std::map<std::string, std::shared_ptr<const Term>>> functions;

  /// If set, its functions say how fluids and thin plates see one another: see term_sight.cpp.
  std::shared_ptr<const Term> sight;

  /// The groups' `properties` that no formula has read so far.
  mutable std::map<std::string, Location> unread_properties;

  /// As in a Context.
  std::optional<double> support;
  std::map<std::string, std::string> definitions;
  /// The definitions of a kernel file among the scene's stages.
  std::map<std::string, Text> chosen_kernel;
  /// The scheme's parameters, which its definitions may use.
  std::map<std::string, double> scheme_constants;
  /// From each name that some known scheme defines to that scheme, for messages.
  std::map<std::string, std::string> definers;

  /// Those that the scheme evaluates, in the scene's order.
  std::deque<Term> terms;
  Globals globals;
  /// What a host has set, by the stage's key and the parameter's name.
  std::map<std::pair<std::string, std::string>, std::vector<double>> changed_parameters;

  /// If this is a level of a refined scene: all its levels. Reductions go over them all.
  std::vector<const Model*> levels;

  /// In the order in which they act.
  std::vector<std::shared_ptr<Transform>> transforms;
  /// Raising it has all stretches compiled again before they next run.
  std::uint64_t revision = 0;

  /// Particles migrate among ranks only when the shared one is updated.
  std::function<std::unique_ptr<Relation>(bool is_shared)> make_relation;
  /// Null until it is first asked for.
  std::unique_ptr<Relation> shared_relation;
  std::function<std::unique_ptr<FrozenPairs>(const PairSearch::Pairs&)> make_frozen_pairs;
  std::map<std::string, std::unique_ptr<FrozenPairs>> frozen_pairs;
};

inline bool has_group(const Groups& groups, const Group* group) {
  return std::ranges::count(groups, group) > 0;
}

/// The name among the globals of the length of a program's last step that was not zero.
constexpr const char* last_step_key = "last step";

/// The name of a scheme's variable among the globals.
inline std::string variable_key(const std::string& name) { return "variable " + name; }

}  // namespace sphagnum
