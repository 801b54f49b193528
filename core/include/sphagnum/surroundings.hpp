#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// For a stage that runs split: the points of all ranks that are near a box of this rank's choice, or near a
/// periodic image of it. There may be more; on one rank they are all. Its calls are collective.
class Surroundings {
 public:
  /// `points` are this rank's. They and the box count from the scene's origin.
  Surroundings(const Context& context, const Array& points, const Box& box, double distance);

  /// From a row for each of this rank's points, to one for each of the near ones. Two points come in the same
  /// order wherever both are near.
  Array rows_of(const Array& values) const;

 private:
  struct Plan;

  std::shared_ptr<const Plan> plan_;
};

}  // namespace sphagnum
