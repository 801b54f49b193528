#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// Points that move with an elastic group. A value at one is a weighted sum over the particles that were near
/// it at the start, and is exact for a linear field, on a face too. All calls are collective.
class MaterialPoints {
 public:
  /// The points are given as the group's shapes are.
  MaterialPoints(const World& world, const Group& group, std::vector<Vector> points);

  /// A row of the field's components for each point. It is zero once a particle of the point has left the
  /// domain.
  std::vector<double> values(const Field& field) const;
  /// Where they are now, in the scene's coordinates.
  std::vector<Vector> places() const;
  /// From a point to its nearest particle, in the group's spacings.
  double distance(std::size_t point) const { return distances_[point]; }

 private:
  struct Share {
    std::size_t id;
    double weight;
  };

  const Group& group_;
  std::vector<Vector> points_;
  std::vector<std::vector<Share>> shares_;
  std::vector<double> distances_;
  /// One more than the greatest id.
  std::size_t id_count_ = 0;
};

}  // namespace sphagnum
