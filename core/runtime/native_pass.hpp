#pragma once
// What an evaluation does with native passes. Each stands among the fused kernels as one that has
// `native_blocks`.
#include "compiler/fusion.hpp"

namespace sphagnum {

/// Adds a block for each group and each of the term's native passes that run `when`.
void add_native_blocks(const Context& context, std::vector<Block>& blocks, const Term& term,
                       NativePass::When when);

void require_lists(HaloSearch& search, const FusedKernel& kernel);

void call_native(const Context& context, HaloSearch& search, const Work& work, const FusedKernel& kernel,
                 double time, double step);

/// A line for each group.
std::string describe_native(const FusedKernel& kernel);

/// Reactions come from the sums of fused loops, so a solid does not feel a native pass that pushes off it.
void warn_of_lost_reactions(const Context& context, const Work& work);

}  // namespace sphagnum
