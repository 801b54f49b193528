#pragma once
// The force of particles on a solid is their mass times the acceleration that they would lack without their
// neighbours in it. A kernel has separate sums for each group of neighbours, so this costs no loop.
#include <sphagnum/solid_mover.hpp>

#include "compiler/transform.hpp"

namespace sphagnum {

/// A scheme may evaluate its forces apart, as a projection method does the pressure. Each set of them then
/// has its own share of a reaction, and the reaction is the sum of the shares.
class ForceSets {
 public:
  /// Sorts the stretches of a step into such sets.
  void add(const std::vector<Work*>& works);

  std::size_t count() const { return sets_.size(); }
  std::size_t index_of(const Work& work) const { return indices_.contains(&work) ? indices_.at(&work) : 0; }
  /// Refuses a term that is in two sets, and would count twice.
  void refuse_overlap(const Group& solid) const;

 private:
  std::vector<std::set<const Term*>> sets_;
  std::map<const Work*, std::size_t> indices_;
};

class Reactions {
 public:
  Reactions(const SolidMover& solids, const ForceSets& sets) : solids_(solids), sets_(sets) {}

  void reset(KernelBuilder& kernels) const;
  /// Adds what a kernel's loops have gathered.
  void gather(KernelBuilder& kernels, const FusedKernel& kernel) const;

 private:
  /// The field for the force of a group's particles on a solid, if anyone wants that.
  Field* wanted_field(const Group& group, const Group& solid) const;
  Field& share_field(Group& group, Field& total, std::size_t set) const;
  void add_shares(KernelBuilder& kernels, Group& group, Field& total) const;

  const SolidMover& solids_;
  const ForceSets& sets_;
};

}  // namespace sphagnum
