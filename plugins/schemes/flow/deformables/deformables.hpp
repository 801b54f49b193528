#pragma once
// What elastic.yaml and soil.yaml cannot say in formulas.
#include <deque>
#include <sphagnum/program_scheme.hpp>

#include "clamp.hpp"

namespace sphagnum {

/// Prepares the groups, and returns the scheme with the files that the scene's materials need.
const SchemeRecipe& with_deformables(Context& context, const SchemeRecipe& recipe);

/// Completes a scheme that `with_deformables` has given. In a scene with no such group it does nothing.
class Deformables {
 public:
  /// It must come from the scheme's constructor.
  Deformables(Context& context, ProgramScheme& scheme);

  void fit_to_scene();
  /// `step` is about what the scheme will take.
  void review(double step) const;
  void keep(const State& state);
  double limit_step(double longest) const;
  /// A step may be shorter than the `longest`, to land on a time.
  void before_step(double step, double longest);
  /// Throws if a particle has turned inside out.
  void after_step() const;

 private:
  /// Before the first evaluation, an estimate.
  double sub_step() const;

  Context& context_;
  Groups elastics_;
  std::deque<Clamp> clamps_;
  /// The greatest among the particles, as of the end of the last step.
  const double* vibration_rate_ = nullptr;
  const double* is_inside_out_ = nullptr;
  const double* contact_rate_ = nullptr;
  const double* travel_rate_ = nullptr;
  /// Of the fluid's step, for a solid that is lighter than the fluid on its faces.
  double step_share_ = 1;
};

/// A scheme with the calls of its Deformables.
template <class Base>
class WithDeformables : public Base {
 public:
  WithDeformables(Context& context, const Options& options, const SchemeRecipe& recipe)
      : Base(context, options, with_deformables(context, recipe)), deformables_(context, *this) {}

  void fit_to_scene() override {
    deformables_.fit_to_scene();
    Base::fit_to_scene();
  }

  void review() override {
    Base::review();
    deformables_.review(time_step());
  }

  void keep(const State& state) override {
    Base::keep(state);
    deformables_.keep(state);
  }

  double time_step() const override { return deformables_.limit_step(Base::time_step()); }

  void step(double step) override {
    if (step > 0) deformables_.before_step(step, Base::time_step());
    Base::step(step);
    deformables_.after_step();
  }

 private:
  Deformables deformables_;
};

}  // namespace sphagnum
