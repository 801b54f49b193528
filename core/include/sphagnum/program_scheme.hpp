#pragma once
// A scheme file, and the C++ that completes one with what is not a formula.
#include <sphagnum/registry.hpp>

namespace sphagnum {

/// Runs a scheme file. A class that derives from it also serves all files that extend its own.
class ProgramScheme : public Scheme {
 public:
  ProgramScheme(Context& context, const Options& options, const SchemeRecipe& recipe);
  ~ProgramScheme() override;

  void prepare() override;
  void review() override;
  void finish() override;
  void keep(const State& state) override;
  void parameter_changed(const std::string& name, const std::vector<double>& numbers) override;
  double time_step() const override;
  void step(double step) override;

  /// The groups that it moves.
  const Groups& moved() const;
  /// Has each step end by taking the greatest value of a formula, or zero if that is greater, in single
  /// precision. The number that is returned then holds it. The call must come from the constructor.
  const double& watch(const Groups& groups, const std::string& formula);

 private:
  struct Implementation;
  std::unique_ptr<Implementation> implementation_;
};

using SchemeFactory = std::function<std::unique_ptr<Scheme>(Context&, const Options&, const SchemeRecipe&)>;

/// The stage that a scheme file describes. `others` are the files that it names.
StageType scheme_stage(Source file, const std::vector<Source>& others, SchemeFactory make);

template <class Made = ProgramScheme>
StageType scheme_stage(Source file, const std::vector<Source>& others = {}) {
  return scheme_stage(file, others, [](Context& context, const Options& options, const SchemeRecipe& recipe) {
    return std::make_unique<Made>(context, options, recipe);
  });
}

}  // namespace sphagnum
