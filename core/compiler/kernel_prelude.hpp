#pragma once
#include "kernel_source.hpp"
#include "program/model.hpp"

namespace sphagnum {

/// The OpenCL C that precedes a kernel plugin: its types, its loops, and the scene's smoothing kernel.
std::string kernel_prelude(Model& model, const Term& term, const KernelSource& source);

/// The value of a formula that is the same for all of a group's particles at all times, or nothing.
std::optional<std::vector<double>> constant_value(const Model& model, const Term& term, Group& group,
                                                  const Text& formula);

}  // namespace sphagnum
