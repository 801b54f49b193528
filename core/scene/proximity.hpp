#pragma once
#include <sphagnum/world.hpp>
#include <unordered_map>

namespace sphagnum {

/// Tells on the host whether a point is nearer than a distance to any of a set, across periodic boundaries
/// too.
class Proximity {
 public:
  Proximity(const World& world, double distance) : world_(world), distance_(distance) {}

  /// Points must be wrapped into the periodic ranges.
  void add(const std::vector<Vector>& points);
  bool is_near(const Vector& point) const;

 private:
  using Cell = std::array<std::int64_t, 3>;
  struct CellHash {
    std::size_t operator()(const Cell& cell) const;
  };

  Cell cell_of(const Vector& point, double offset) const;
  void add_with_images(Vector point, std::size_t axis);

  const World& world_;
  double distance_;
  std::unordered_map<Cell, std::vector<Vector>, CellHash> cells_;
};

}  // namespace sphagnum
