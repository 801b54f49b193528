#pragma once
#include <sphagnum/registry.hpp>

namespace sphagnum {

/// A term file, checked as far as it can be without a scene.
struct TermFile {
  explicit TermFile(Source file) : TermFile(read_yaml(file)) {}
  explicit TermFile(const Setting& root);

  /// What a scene may give: the file's own parameters, and `groups`, `from` and `radius`.
  std::vector<Parameter> stage_parameters() const;
  Term instantiate(const Context& context, const Options& options) const;
  /// The stage that adds the term, after `complete` has had its say.
  StageType stage_type(const std::function<void(Context&, Term&)>& complete = {}) const;

  std::string doc;
  std::vector<Parameter> parameters;
  std::vector<Text> groups;
  std::vector<Text> from;
  /// All that does not depend on the scene.
  Term term;
};

/// Refuses a key that formulas could not spell. `what` is such as "a field".
void check_identifier(const Text& name, std::string_view what);

}  // namespace sphagnum
