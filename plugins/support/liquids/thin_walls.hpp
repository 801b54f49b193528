#pragma once
#include <sphagnum/support/point_grid.hpp>

namespace sphagnum {

struct ThinPart {
  Vector place;
  double thickness;
};

/// Finds sheets of wall that are thinner than the kernel's support. Points count from the world's origin.
class ThinWallSearch {
 public:
  /// `solids` are the particles of all walls and bodies, since any of them may back a sheet.
  ThinWallSearch(const World& world, double support, std::span<const std::vector<Vector>> solids);

  /// A typical thin place of `wall`, which is one of the solids. Posts, edges and small patches do not count.
  std::optional<ThinPart> find_in(std::span<const Vector> wall) const;

 private:
  /// The extent of the solids around a particle along their three principal axes, the least first, in rows of
  /// particles.
  Vector widths_around(const Vector& particle) const;

  const World& world_;
  double support_;
  PointGrid solids_;
};

}  // namespace sphagnum
