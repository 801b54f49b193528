#pragma once
#include <sphagnum/kernel.hpp>

#include "kernel_source.hpp"
#include "program/model.hpp"

namespace sphagnum {

/// What the arguments of a plugin's kernel stand for.
struct KernelSignature {
  struct Binding {
    Kernel::Parameter parameter;
    /// The field or the value, at the argument's place.
    Text name;
  };

  /// Refuses whatever is wrong regardless of the groups' fields.
  KernelSignature(const Model& model, const Term& term, NativePass::When of_when, const Kernel& kernel,
                  std::span<const Text> tokens, const Location& where);

  /// Refuses a field that is missing, or has another type.
  void check_fields(const Model& model, const Term& term) const;

  NativePass::When when;
  /// Where it walks the neighbours of a neighbour, if it does.
  std::optional<Location> second_ring;
  std::vector<Binding> fields;
  std::vector<Binding> neighbor_fields;
  std::vector<Binding> values;
  bool walks = false;
};

}  // namespace sphagnum
