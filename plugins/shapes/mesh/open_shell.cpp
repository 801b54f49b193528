#include "open_shell.hpp"

#include <numbers>

namespace sphagnum::mesh {
namespace {

/// Integrals over triangles that are wound alike.
struct Moments {
  double area = 0;
  Vector normal{};
  Vector place{};
  /// Of the normal times the place.
  double flux = 0;

  void add(const Vector& center, const Vector& directed_area) {
    area += length(directed_area);
    normal = normal + directed_area;
    place = place + length(directed_area) * center;
    flux += dot(directed_area, center);
  }
  Vector center() const { return 1 / area * place; }
  /// Positive if the normals point away from there, on the whole.
  double flux_from(const Vector& point) const { return flux - dot(normal, point); }
};

}  // namespace

OpenShell::OpenShell(const Surface& surface, const Topology& topology, const TriangleTree& tree, Side side,
                     double thickness)
    : surface_(surface), tree_(tree), side_(side), thickness_(thickness) {
  Moments whole;
  std::vector<Moments> patches(topology.patch_count);
  for (std::size_t k = 0; k < surface.triangles.size(); ++k) {
    const Corners corners = corners_of(surface, k);
    for (Moments* sum : {&whole, &patches[topology.patches[k]]})
      sum->add(center_of(corners) - tree.bounds().min, (topology.is_reversed[k] ? -1 : 1) * area_of(corners));
  }
  std::vector<double> leanings;
  double clear_area = 0;
  for (const Moments& patch : patches) {
    // A patch that wraps round, such as one of several pipes, has an outside of its own. A panel has that of
    // the whole, and so has one that stands edgewise to the direction.
    const bool wraps = length(patch.normal) < 0.7 * patch.area;
    const double outward = patch.flux_from((wraps ? patch : whole).center()) / longest_side(tree.bounds());
    const double leaning = side.sign * (side.axis ? patch.normal.at(*side.axis) : outward);
    const bool is_clear = std::abs(leaning) > (side.axis ? 1e-3 : 1e-5) * patch.area;
    leanings.push_back(is_clear ? leaning : outward);
    if (is_clear) clear_area += patch.area;
  }
  has_side_ = clear_area > 0;
  for (std::size_t k = 0; k < surface.triangles.size(); ++k)
    faces_away_.push_back(topology.is_reversed[k] != (leanings[topology.patches[k]] < 0));
}

bool OpenShell::contains(const Vector& point) const {
  // Weighted by their angles, the normals tell the side at edges and corners too (Baerentzen and Aanaes
  // 2005).
  double height = 0;
  double angle = 0;
  for (const TriangleTree::Foot& foot : tree_.nearest(point, thickness_)) {
    const Vector area = area_of(corners_of(surface_, foot.triangle));
    if (length(area) == 0) continue;
    height +=
        (faces_away_[foot.triangle] ? -1 : 1) * foot.angle * dot(point - foot.point, area) / length(area);
    angle += foot.angle;
  }
  if (angle == 0) return false;
  // At the rim the triangles take only about half a turn.
  if (angle > 1.25 * std::numbers::pi) return height > 0;
  if (!side_.axis) return false;
  // The ground reaches to below the rim of a terrain, whichever way that slopes.
  Vector far = point;
  far.at(*side_.axis) = -infinity;
  const std::vector crossings = tree_.crossings(far, *side_.axis);
  return std::ranges::count_if(crossings,
                               [&](const TriangleTree::Crossing& crossing) {
                                 return side_.sign * (point.at(*side_.axis) - crossing.place) > 0;
                               }) %
             2 ==
         1;
}

}  // namespace sphagnum::mesh
