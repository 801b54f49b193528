#include <fmt/format.h>

#include <utility>

#include "basic_transforms.hpp"

namespace sphagnum {
namespace {

class TermSteps : public Extension {
 public:
  TermSteps(Model& model, const Work& work, bool& has_warned)
      : model_(model), work_(work), has_warned_(has_warned) {}

  /// Choosing at run time spares compiling every kernel twice.
  void after_write(KernelBuilder& kernels, const Block& block, Field& field,
                   const formula::Value& before) override {
    if (block.part != Part::step || block.native != nullptr) return;
    for (std::size_t k = 0; k < before.parts.size(); ++k) {
      formula::Number& part = kernels.change(*block.group, field).parts[k];
      part = (0.0 < kernels.host_value(model_.globals.step)).choose(part, before.parts[k]);
    }
  }

  /// Results are maxima, so each is the reciprocal of a limit.
  void after_blocks(KernelBuilder& kernels) override {
    if (!work_.limits.empty()) undefined_limit_ = kernels.add_result();
    double number = 0;
    for (const Work::Measure& limit : work_.limits) {
      const formula::Number value = kernels.value_of(limit);
      kernels.raise_result(*limit.group, undefined_limit_,
                           value.apply(formula::Operation::equal, value)
                               .choose(kernels.constant(0), kernels.constant(++number)));
      kernels.raise_result(*limit.group, limit.result,
                           kernels.constant(1) / value.apply(formula::Operation::max, kernels.constant(0)));
    }
  }

  void take(std::span<const double> results) override {
    if (!work_.ends_step) return;
    if (!work_.limits.empty() && results[undefined_limit_] > 0 && !std::exchange(has_warned_, true)) {
      const Work::Measure& limit = work_.limits.at(static_cast<std::size_t>(results[undefined_limit_]) - 1);
      model_.log(LogLevel::warning,
                 fmt::format("step {}, t = {:.9g} s: the 'time_step' of '{}' ({}) is not a number for some "
                             "particles of '{}', so they do not limit the step",
                             model_.steps, model_.time, limit.term->name, limit.term->time_step.where.text(),
                             limit.group->name()));
    }
    Globals& globals = model_.globals;
    globals.terms_limit = std::numeric_limits<double>::infinity();
    for (const Work::Measure& limit : work_.limits) {
      globals.terms_limit = std::min(globals.terms_limit, 1 / results[limit.result]);
      if (globals.terms_limit > globals.shortest_step) continue;
      throw Error(fmt::format(
          "the time step has collapsed: the 'time_step' of '{}' ({}) allows {:g} s, with which the "
          "run would never end",
          limit.term->name, limit.term->time_step.where.text(), globals.terms_limit));
    }
  }

 private:
  Model& model_;
  const Work& work_;
  bool& has_warned_;
  /// The result with the number of a limit that was NaN, counted from 1.
  std::size_t undefined_limit_ = 0;
};

class TermStepsTransform : public Transform {
 public:
  explicit TermStepsTransform(Model& model) : model_(model) {}

  std::unique_ptr<Extension> extend(const Work& work) override {
    return std::make_unique<TermSteps>(model_, work, has_warned_);
  }

 private:
  Model& model_;
  bool has_warned_ = false;
};

}  // namespace

std::shared_ptr<Transform> term_steps_transform(Model& model) {
  return std::make_shared<TermStepsTransform>(model);
}

}  // namespace sphagnum
