#include <fmt/format.h>

#include "basic_transforms.hpp"

namespace sphagnum {
namespace {

class TermSteps : public Extension {
 public:
  TermSteps(Model& model, const Work& work) : globals_(model.globals), work_(work) {}

  /// Choosing at run time spares compiling every kernel twice.
  void after_write(KernelBuilder& kernels, const Block& block, Field& field,
                   const formula::Value& before) override {
    if (block.part != Part::step || block.native != nullptr) return;
    for (std::size_t k = 0; k < before.parts.size(); ++k) {
      formula::Number& part = kernels.change(*block.group, field).parts[k];
      part = (0.0 < kernels.host_value(globals_.step)).choose(part, before.parts[k]);
    }
  }

  /// Results are maxima, so each is the reciprocal of a limit.
  void after_blocks(KernelBuilder& kernels) override {
    for (const Work::Measure& limit : work_.limits) {
      const formula::Number value = kernels.value_of(limit);
      kernels.raise_result(*limit.group, limit.result,
                           kernels.constant(1) / value.apply(formula::Operation::max, kernels.constant(0)));
    }
  }

  void take(std::span<const double> results) override {
    if (!work_.ends_step) return;
    globals_.terms_limit = std::numeric_limits<double>::infinity();
    for (const Work::Measure& limit : work_.limits) {
      globals_.terms_limit = std::min(globals_.terms_limit, 1 / results[limit.result]);
      if (globals_.terms_limit > globals_.shortest_step) continue;
      throw Error(fmt::format(
          "the time step has collapsed: the 'time_step' of '{}' ({}) allows {:g} s, with which the "
          "run would never end",
          limit.term->name, limit.term->time_step.where.text(), globals_.terms_limit));
    }
  }

 private:
  Globals& globals_;
  const Work& work_;
};

}  // namespace

std::shared_ptr<Transform> term_steps_transform(Model& model) {
  return std::make_shared<Extending<TermSteps, Model&>>(model);
}

}  // namespace sphagnum
