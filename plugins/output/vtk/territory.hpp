#pragma once
#include <sphagnum/surroundings.hpp>

namespace sphagnum {

/// Shares out the space near particles among the ranks, for work on places that are not particles. A place
/// belongs to the first rank whose particles' box is within a distance of it.
class Territory {
 public:
  /// Collective. `box` is around this rank's particles.
  Territory(const Context& context, const Box& box, double distance);

  /// On one rank, every place. It counts from the scene's origin.
  bool holds(const Vector& place) const;

 private:
  bool is_near(const Box& box, const Vector& place) const;

  const World& world_;
  double distance_;
  /// Of the ranks up to this one, or none if it is alone.
  std::vector<Box> boxes_;
};

}  // namespace sphagnum
