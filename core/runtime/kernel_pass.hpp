#pragma once
#include "compiler/kernel_source.hpp"
#include "program/model.hpp"

namespace sphagnum {

/// Compiles one kernel of a plugin. The pass launches it with the fields and values that its arguments name.
NativePass compile_kernel_pass(Model& model, const Term& term, const KernelSource& source, const Text& name,
                               NativePass::When when);

}  // namespace sphagnum
