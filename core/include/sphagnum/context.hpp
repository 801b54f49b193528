#pragma once
#include <set>
#include <sphagnum/evaluation.hpp>
#include <sphagnum/log.hpp>
#include <sphagnum/output_folder.hpp>
#include <sphagnum/pair_search.hpp>
#include <sphagnum/solids.hpp>
#include <sphagnum/world.hpp>

namespace sphagnum {

class Registry;
struct Region;

/// What a stage sees of its simulation. It outlives every stage.
class Context {
 public:
  struct Internals;

 private:
  /// It comes first, since it holds what the members below refer to.
  std::unique_ptr<Internals> internals_;

 public:
  /// Internal to the library.
  Context(Device of_device, World of_world, const Registry& registry, Log of_log, Ranks of_ranks);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  const Device& device;
  const Ranks& ranks;
  World& world;
  /// Only the first rank's messages are shown.
  const Log& log;
  /// In the scene's order. They are empty until the stages start.
  Groups& groups;
  OutputFolder output;
  /// During a step, the time and the count at its end.
  double& time;
  std::int64_t& steps;

  /// How far the scheme's kernel reaches, if it has one.
  std::optional<double>& support;
  /// Formulas for the names that a scheme gives to terms, such as `h` and `sound_speed`. They may use `h` and
  /// the term's `radius`; `kernel` and `kernel_slope`, which is W'(d) / d, use the distance `d` within the
  /// support.
  std::map<std::string, std::string>& definitions;

  /// Fields that the scene names for output. Some are computed only for that.
  std::set<std::string> requested_fields;
  /// Fields that stages will declare only in `declare`, so that no other stage is added to supply them.
  std::set<std::string> promised_fields;

  Group& group(const Text& name) const;
  /// The groups with any of these names or kinds.
  Groups select(const std::vector<Text>& names) const;
  /// Those that the parameter `groups` names; without it the fluids, or else all.
  Groups select(const Options& options) const;
  Groups of_kind(GroupKind kind) const;
  /// The shapes that a group was filled from. They are known from Stage::declare on.
  const Region& region(const Group& group) const;
  /// Whether a position is at an inlet or an outlet, or just beyond it.
  bool is_opening(const Vector& position) const;

  /// Reads a term file that has no parameters. The caller may then change its groups and aliases.
  Term read_term(Source file) const;
  /// Declares a term's fields and makes it a part of every evaluation.
  void add_term(Term term);
  /// Whether a term reads a field of that name.
  bool terms_mention(const std::string& field) const;
  /// The stages whose terms write that field of that group.
  std::set<std::string> stages_writing(const Group& group, const std::string& field) const;
  /// Whether a term reads it, or a stage has requested it.
  bool is_wanted(const std::string& field) const {
    return requested_fields.contains(field) || terms_mention(field);
  }
  /// Whether the scene's `initial` sets that field.
  bool is_initialised(const Field& field) const;

  Evaluation& evaluation(EvaluationPlan plan);
  /// The search that evaluations share.
  PairSearch& search();
  Solids& solids() const;
  /// The particles in one row of a generated kernel: 1 on a GPU, and a register's width on a CPU.
  int lanes() const;

  /// The device memory that all fields will take once the run is under way.
  std::size_t field_bytes() const;

  /// Such as "particle 17 of 'water' at (0.1, 0.2)".
  std::string describe_particle(const Group& group, std::size_t index) const;

  /// Internal to the library.
  Internals& internals() const { return *internals_; }
};

}  // namespace sphagnum
