#pragma once
#include "adapters/internals.hpp"
#include "scene/scene.hpp"

namespace sphagnum {

/// The terms that a scheme adds are its parts. A listed stage whose `replaces` names one takes its place. So
/// does a plugin that is named as the part, whether or not the scene lists that plugin among its stages.
class SchemeParts {
 public:
  /// A plugin's stage, made in the place of a part.
  struct Replacement {
    const StageType* type;
    const Options* options;
    /// Its name in a snapshot.
    std::string key;
    std::unique_ptr<Stage> stage;
  };

  SchemeParts(Context& context, const Scene& scene) : context_(context), scene_(scene) {}

  /// Runs a call of the scheme, and returns the stages that have replaced the parts which it added.
  std::vector<Replacement> watch(const std::string& scheme, const std::function<void()>& call);
  /// Once the scheme has added all its parts: refuses a `replaces` that names none of them.
  void check_replacements() const;

  /// Whether a stage of that name has taken the place of a part.
  bool is_replacement(const std::string& stage) const { return replacements_.contains(stage); }
  /// Whether a term is one of the scheme's own, or stands in for one.
  bool includes(const Term& term) const { return term.stage == scheme_ || is_replacement(term.stage); }
  /// A line for each part, with its other names and what has replaced it.
  std::string description() const;

 private:
  struct KnownPart {
    std::vector<std::string> names;
    std::set<std::string> replaced_by;
  };

  void add(Term part);
  std::vector<const StageType*> plugins_replacing(const Term& part) const;
  /// Puts the plugin in the place of a part, and returns the groups that it takes from that.
  Groups replace(const StageType& type, const Term& part);
  /// Makes the plugin once for each time that the scene lists it, or else with its defaults.
  std::vector<Replacement> make_plugin(const StageType& type, const Term& part);
  /// The plugin was made again, as the terms from `first_new` on. They keep only the groups that are new.
  void merge_terms(const StageType& type, std::size_t first_new);
  /// What follows from a term's taking the place of a part, beyond its statements.
  void take_over(const Term& term, const Term& part);

  Context& context_;
  const Scene& scene_;
  std::string scheme_;
  std::vector<KnownPart> parts_;
  /// By the name of the plugin: whether it consists of terms alone, and so can be made again.
  std::map<std::string, bool> replacements_;
  std::vector<Replacement> made_;
  /// A stage may keep a reference to its options.
  std::deque<Options> defaults_;
};

/// Refuses a stage that is not right on several ranks, if the scene runs on several.
void refuse_unless_split(const Context& context, const StageType& type, const Location& where);

}  // namespace sphagnum
