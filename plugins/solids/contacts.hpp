#pragma once
#include "rigid_kernels.hpp"
#include "solid.hpp"

namespace sphagnum {

/// What contacts.cl needs to find where bodies touch other solids. Solids are rigid, so each one's particles
/// are hashed once, along its own axes, and contacts need no neighbour lists.
class Contacts {
 public:
  /// `solids` begin with the bodies, and `outer` has the outer arms of each of those.
  Contacts(const Context& context, std::span<const Solid* const> solids,
           const std::vector<std::vector<Vector>>& outer);

  /// Queues the search, which fills `rows`. The springs are as stiff as steps of `longest_step` allow.
  void find(const RigidKernels& kernels, const Array& frames, const Array& bodies, double longest_step) const;

  Array pairs;
  Array pair_values;
  Array rows;

 private:
  double spacing_;
  std::size_t body_count_;
  Array jobs_;
  Array balls_;
  Array tables_;
  Array starts_;
  Array cubes_;
};

}  // namespace sphagnum
