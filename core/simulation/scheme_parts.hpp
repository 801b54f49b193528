#pragma once
#include "adapters/internals.hpp"
#include "scene/scene.hpp"

namespace sphagnum {

/// The terms that a scheme adds are its parts. A plugin with the name of one takes its place, whether or not
/// the scene lists that plugin among its stages.
class SchemeParts {
 public:
  /// A plugin's stage, made in the place of a part.
  struct Replacement {
    std::string name;
    /// Its name in a snapshot.
    std::string key;
    Location where;
    std::unique_ptr<Stage> stage;
  };

  SchemeParts(Context& context, const Scene& scene) : context_(context), scene_(scene) {}

  /// Runs a call of the scheme, and returns the stages that have replaced the parts which it added.
  std::vector<Replacement> watch(const std::string& scheme, const std::function<void()>& call);

  bool is_replaced(const std::string& name) const { return replaced_.contains(name); }
  /// Whether a term is one of the scheme's own, or stands in for one.
  bool includes(const Term& term) const { return term.stage == scheme_ || is_replaced(term.stage); }

 private:
  void add(Term part);
  /// Makes the plugin once for each time that the scene lists it, or else with its defaults.
  std::vector<Replacement> make_plugin(const StageType& type, const Term& part);

  Context& context_;
  const Scene& scene_;
  std::string scheme_;
  /// By the name of the part: whether its plugin consists of terms alone, and so can be made again.
  std::map<std::string, bool> replaced_;
  std::vector<Replacement> made_;
  /// A stage may keep a reference to its options.
  std::deque<Options> defaults_;
};

/// Refuses a stage that is not right on several ranks, if the scene runs on several.
void refuse_unless_split(const Context& context, const StageType& type, const Location& where);

}  // namespace sphagnum
