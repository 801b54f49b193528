#pragma once
#include <sphagnum/kernel.hpp>

#include "compiler/kernel_text.hpp"

namespace sphagnum {

/// The fused kernels of one wave as one OpenCL kernel, so that a step has few launches and a small group
/// fills the gaps that a large one leaves. A native pass stands alone.
class Launch {
 public:
  Launch(const Model& model, const Work& work, const Fusion& fusion, std::vector<const FusedKernel*> parts);

  const std::vector<const FusedKernel*>& parts() const { return parts_; }
  bool is_native() const { return !parts_[0]->native_blocks.empty(); }
  bool has_loops() const { return !text_.lists.empty(); }
  const std::string& code() const { return text_.code; }
  /// Whether its arguments fit what OpenCL promises. If not, the values of its parameters stand in its text.
  bool is_small_enough() const { return is_small_enough_; }

  static constexpr std::size_t counters = 2;
  /// Maxima go to `results` from `first_result` on. They and its counters, from `counter` on, must be zero.
  void run(Relation& relation, const Array& results, std::size_t first_result, std::size_t counter);

 private:
  const Model* model_;
  const formula::Graph* graph_;
  std::vector<const FusedKernel*> parts_;
  KernelText text_;
  bool is_small_enough_ = true;
  std::string timer_name_;
  std::vector<Field*> edited_;
  std::optional<Kernel> kernel_;
};

std::vector<Launch> plan_launches(const Model& model, const Work& work, const Fusion& fusion);

}  // namespace sphagnum
