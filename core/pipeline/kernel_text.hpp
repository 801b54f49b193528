#pragma once
#include "fusion.hpp"

namespace sphagnum {

/// OpenCL C for one launch, with the meaning of its parameters. Its frame, which differs between CPU and GPU,
/// is in kernels/core/pipeline/frame.cl.
struct KernelText {
  std::string code;
  std::map<std::string, Field*> fields;
  std::map<std::string, formula::NodeId> host_values;
  std::map<std::string, PairSearch::Pairs> lists;
};

/// `parts` belong to one wave.
KernelText print_kernel(const Context& context, const formula::Graph& graph,
                        std::span<const FusedKernel* const> parts);

}  // namespace sphagnum
