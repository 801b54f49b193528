#pragma once
#include "fusion.hpp"

namespace sphagnum {

/// OpenCL C for one launch, with the meaning of its parameters. Its frame, which differs between CPU and GPU,
/// is in kernels/core/compiler/frame.cl.
struct KernelText {
  std::string code;
  std::map<std::string, Field*> fields;
  std::map<std::string, formula::NodeId> host_values;
  std::map<std::string, PairSearch::Pairs> lists;
  /// The records that its loops read of halos. If there are any, it takes either the rows that have
  /// neighbours there or the others, as its argument `takes_edge` says.
  std::vector<Relation::Read> halo_reads;
};

/// `parts` belong to one wave.
KernelText print_kernel(const Model& model, const formula::Graph& graph,
                        std::span<const FusedKernel* const> parts);

}  // namespace sphagnum
