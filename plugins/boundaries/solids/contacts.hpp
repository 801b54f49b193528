#pragma once
#include "rigid_kernels.hpp"
#include "solid.hpp"

namespace sphagnum {

/// What contacts.cl needs to find where bodies touch other solids. Solids are rigid, so each one's cubes
/// are hashed once, along its own axes, and contacts need no neighbour lists.
class Contacts {
 public:
  /// The work-groups that look for contacts, and their arguments. They fill `rows`.
  struct Search {
    std::size_t jobs = 0;
    std::vector<Argument> arguments;
  };

  /// `solids` begin with the bodies, and `outer` has the arms to the balls of each of those.
  Contacts(const Context& context, std::span<const Solid* const> solids,
           const std::vector<std::vector<Vector>>& outer);

  /// Shortens a step until contacts of that depth, in spacings, are stable, and makes them as stiff as it
  /// allows.
  double limit_step(double longest, double depth);
  Search search(const Array& bodies) const;
  /// For a launch that only sums loads.
  static Search no_search();

  void keep(const State& state);

  Array pairs;
  Array pair_values;
  Array rows;

 private:
  double spacing_;
  double gravity_;
  /// In 1/s. Before the first step they are zero, and contacts only measure their depth.
  double frequency_ = 0;
  double damping_ = 0;
  std::size_t body_count_;
  Array jobs_;
  Array balls_;
  Array tables_;
  Array starts_;
  Array cubes_;
};

}  // namespace sphagnum
