#pragma once
// What is not physics enters a program through transforms: the domain, solids, open boundaries, halos, checks
// and fault tracing. The compiler and the executor know none of them.
#include "kernel_builder.hpp"

namespace sphagnum {

/// What a transform adds to one stretch, for as long as that stays compiled. The calls come in this order.
class Extension {
 public:
  virtual ~Extension() = default;

  // Statements in the kernels

  /// Whether each block must gather sums of its own, so that `after_write` sees what it alone added.
  virtual bool keeps_sums_apart() const { return false; }
  /// Rates and scratch fields have been reset, and no pass has run.
  virtual void before_passes(KernelBuilder& /*kernels*/) {}
  virtual void before_native(KernelBuilder& /*kernels*/, const Block& /*block*/) {}
  /// A block has changed a field. A native one has left no value from `before`, and gives the present one.
  virtual void after_write(KernelBuilder& /*kernels*/, const Block& /*block*/, Field& /*field*/,
                           const formula::Value& /*before*/) {}
  /// A group's kernel has all its loops, and is about to store what has changed.
  virtual void before_stores(KernelBuilder& /*kernels*/, const FusedKernel& /*kernel*/) {}
  /// All blocks have run.
  virtual void after_blocks(KernelBuilder& /*kernels*/) {}
  /// The kernels are complete, and are about to be printed.
  virtual void rewrite(Fusion& /*fusion*/) {}

  // Actions of the host, in each run

  virtual void before_launches() {}
  /// It may queue work that writes its results to the array, whose row begins at `first`.
  virtual void after_launches(const Array& /*results*/, std::size_t /*first*/) {}
  /// The results of this rank alone.
  virtual void check_own(std::span<const double> /*results*/) {}
  /// The greatest of all ranks.
  virtual void take(std::span<const double> /*results*/) {}
};

class Transform {
 public:
  virtual ~Transform() = default;

  /// The value of `i.NAME`, if that says something of a whole group that this transform knows.
  virtual std::optional<bool> flag(const Group& /*group*/, const std::string& /*name*/) const { return {}; }
  /// What a statement's change comes to, if anything.
  virtual std::optional<TermScope::Change> redirect(const TermScope& /*scope*/,
                                                    TermScope::Change change) const {
    return change;
  }
  /// It may refuse a write.
  virtual void check_write(const Block& /*block*/, const Field& /*field*/, const Location& /*where*/) const {}
  /// Adds blocks to the stretches of one step, or drops some, before they are ordered.
  virtual void select(const std::vector<Work*>& /*works*/) {}
  /// Before each run of a stretch, which may then be compiled again.
  virtual void prepare_run() {}
  /// Each time that a stretch is compiled. It may return null.
  virtual std::unique_ptr<Extension> extend(const Work& /*work*/) { return nullptr; }
};

}  // namespace sphagnum
