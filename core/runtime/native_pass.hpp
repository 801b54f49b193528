#pragma once
// What a stretch does with native passes. Each stands among the fused kernels as one that has
// `native_blocks`.
#include "compiler/fusion.hpp"

namespace sphagnum {

/// The groups through whose particles a native block goes.
inline Groups sources_of(const Block& block) {
  return block.native->neighbor_reads.empty() ? Groups{} : block.term->from;
}

void call_native(const Model& model, Relation& relation, const Work& work, const FusedKernel& kernel);

}  // namespace sphagnum
