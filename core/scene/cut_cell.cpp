#include "cut_cell.hpp"

#include <algorithm>
#include <cmath>
#include <sphagnum/support/vectors.hpp>

namespace sphagnum {
namespace {

/// In spacings. A face this near to a cell's side lies on it.
constexpr double inset = 0.005;
/// In spacings. A cube whose surface strays farther from a plane is halved.
constexpr double flatness = 0.04;
constexpr int edge_bisections = 11;
/// A cut cube is summed in so many columns along each of two axes.
constexpr int columns = 12;

class CellCutter {
 public:
  CellCutter(const World& world, const Inside& inside, const Vector& center)
      : axes_(world.axes()), spacing_(*world.spacing), inside_(inside), center_(center) {}

  CutCell cut() && {
    add_cube(center_, spacing_ / 2, axes_ == 2 ? 4 : 2);
    cell_.centroid = cell_.share > 0 ? center_ + moment_ / cell_.share : center_;
    return std::move(cell_);
  }

 private:
  Vector corner_of(const Vector& center, double reach, std::size_t corner) const {
    Vector point = center;
    for (std::size_t axis = 0; axis < axes_; ++axis)
      point[axis] += (corner >> axis & 1U) != 0 ? reach : -reach;
    return point;
  }

  Vector crossing(Vector inner, Vector outer, int bisections) const {
    for (int k = 0; k < bisections; ++k) {
      const Vector middle = 0.5 * (inner + outer);
      (inside_(middle) ? inner : outer) = middle;
    }
    return 0.5 * (inner + outer);
  }

  void add_cube(const Vector& center, double half_width, int halvings) {
    const std::size_t corners = std::size_t{1} << axes_;
    const double reach = half_width - inset * spacing_;
    std::array<bool, 8> is_in{};
    for (std::size_t k = 0; k < corners; ++k) is_in.at(k) = inside_(corner_of(center, reach, k));
    const bool has_center = inside_(center);
    if (std::ranges::any_of(std::span(is_in).first(corners), [&](bool one) { return one != has_center; })) {
      std::optional<Facet> facet = facet_through_edges(center, reach, is_in);
      if (facet && (follow_bulge(*facet) || halvings == 0)) return add_cut_cube(center, half_width, *facet);
      if (halvings > 0) {
        for (std::size_t k = 0; k < corners; ++k)
          add_cube(corner_of(center, half_width / 2, k), half_width / 2, halvings - 1);
        return;
      }
    }
    if (!has_center) return;
    cell_.pieces.push_back({center, half_width});
    add_volume(center, std::pow(2 * half_width / spacing_, axes_));
  }

  /// Through the places where the surface crosses a cube's edges, if those lie in a plane.
  std::optional<Facet> facet_through_edges(const Vector& center, double reach,
                                           const std::array<bool, 8>& is_in) const {
    std::vector<Vector> points;
    Vector outward{};
    for (std::size_t from = 0; from < std::size_t{1} << axes_; ++from) {
      for (std::size_t axis = 0; is_in.at(from) && axis < axes_; ++axis) {
        const std::size_t to = from ^ std::size_t{1} << axis;
        if (is_in.at(to)) continue;
        const Vector inner = corner_of(center, reach, from);
        const Vector outer = corner_of(center, reach, to);
        points.push_back(crossing(inner, outer, edge_bisections));
        outward = outward + (outer - inner);
      }
    }
    if (points.empty()) return {};
    Facet facet;
    for (const Vector& point : points)
      facet.point = facet.point + (point - center) / static_cast<double>(points.size());
    facet.point = facet.point + center;
    // The sum of the areas that pairs of points span with the middle, each turned outwards.
    for (const Vector& first : points) {
      facet.radius = std::max(facet.radius, length(first - facet.point));
      for (const Vector& second : points) {
        const Vector area = cross(first - facet.point, axes_ == 2 ? Vector{0, 0, 1} : second - facet.point);
        facet.normal = facet.normal + (dot(area, outward) < 0 ? -1.0 : 1.0) * area;
      }
    }
    if (!(dot(facet.normal, outward) > 1e-3 * length(facet.normal) * reach)) return {};
    facet.normal = facet.normal / length(facet.normal);
    const auto strays = [&](const Vector& point) {
      return std::abs(dot(point - facet.point, facet.normal)) > flatness * spacing_;
    };
    return std::ranges::any_of(points, strays) ? std::nullopt : std::optional(facet);
  }

  /// Moves a facet to the mean height of a curved surface. It fails at an edge of the shape.
  bool follow_bulge(Facet& facet) const {
    const Vector rise = flatness * spacing_ * facet.normal;
    if (!inside_(facet.point - rise) || inside_(facet.point + rise)) return false;
    const Vector bulge = crossing(facet.point - rise, facet.point + rise, 6) - facet.point;
    // A parabola's mean is two thirds of its top. Less than the bisections resolve is no bulge.
    if (length(bulge) > length(rise) / 32) facet.point = facet.point + 2.0 / 3 * bulge;
    return true;
  }

  void add_cut_cube(const Vector& center, double half_width, const Facet& facet) {
    const Vector& normal = facet.normal;
    const double height = dot(facet.point - center, normal);
    cell_.pieces.push_back({center, half_width, normal, height});
    cell_.facets.push_back(facet);
    const auto along = static_cast<std::size_t>(
        std::ranges::max_element(normal, {}, [](double part) { return std::abs(part); }) - normal.begin());
    const int count = axes_ == 2 ? columns : columns * columns;
    const double side = std::copysign(1.0, normal.at(along));
    const double base_share = std::pow(2 * half_width / spacing_, axes_ - 1);
    for (int k = 0; k < count; ++k) {
      Vector foot{};
      for (std::size_t turn = 1, digits = static_cast<std::size_t>(k); turn < axes_;
           ++turn, digits /= columns)
        foot.at((along + turn) % axes_) =
            ((static_cast<double>(digits % columns) + 0.5) * 2 / columns - 1) * half_width;
      const double top =
          std::clamp((height - dot(foot, normal)) / std::abs(normal.at(along)), -half_width, half_width);
      foot.at(along) = side * (top - half_width) / 2;
      add_volume(center + foot, (top + half_width) / spacing_ * base_share / count);
    }
  }

  void add_volume(const Vector& place, double share) {
    cell_.share += share;
    moment_ = moment_ + share * (place - center_);
  }

  std::size_t axes_;
  double spacing_;
  const Inside& inside_;
  Vector center_;
  CutCell cell_;
  Vector moment_{};
};

}  // namespace

CutCell cut_cell(const World& world, const Inside& inside, const Vector& center) {
  return CellCutter(world, inside, center).cut();
}

}  // namespace sphagnum
