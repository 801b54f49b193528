// The shape `polygon`: in 2-D its inside, and in 3-D the prism that it sweeps.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/concurrent_shape.hpp>
#include <sphagnum/support/lattice.hpp>
#include <sphagnum/support/vectors.hpp>

#include "built_in_plugins.hpp"

namespace sphagnum {
namespace {

/// In spacings. Each point is judged this far from its place, so a row on a face belongs to just one of two
/// polygons that share that face.
constexpr Vector nudge_in_spacings{1.3e-6, 1.1e-5, 0.9e-4};

class Polygon : public LatticeShape, public ConcurrentShape {
 public:
  Polygon(const Context& context, const Options& options) : world_(context.world), where_(options.where()) {
    if (options.has("extrude") != (world_.dimensions == 3)) {
      throw InputError(options.where("extrude"), world_.dimensions == 3
                                                     ? "in 3-D a polygon needs the key 'extrude', the vector "
                                                       "along which it is swept, such as [0, 0.5, 0]"
                                                     : "only a 3-D scene extrudes a polygon; remove this");
    }
    read_corners(options);
    if (world_.dimensions == 3) extrusion_ = options.vector("extrude");
    flatten(options);
    refuse_crossings();
    if (std::abs(dot(extrusion_, normal_)) <= 1e-6 * length(extrusion_))
      throw InputError(options.where("extrude"), "'extrude' must point out of the polygon's plane");
  }

  double estimated_count() const override {
    double area = 0;
    for (std::size_t k = 0; k < flat_.size(); ++k) area += cross(flat_[k], flat_[next(k)])[2] / 2;
    return std::abs(area * dot(extrusion_, normal_)) /
           std::pow(Lattice(world_, where_).spacing, world_.dimensions);
  }

  Box bounds() const override {
    Box box = Box::none();
    for (const Vector& corner : corners_) {
      widen(box, corner);
      if (world_.dimensions == 3) widen(box, corner + extrusion_);
    }
    return box;
  }

  std::vector<Vector> fill_part(const Ranks& ranks) const override {
    return fill_within_bounds(world_, where_, *this, ranks);
  }

  bool contains(const Vector& point) const override {
    Vector offset = point - corners_[0] + world_.spacing.value_or(0) * nudge_in_spacings;
    if (world_.dimensions == 3) {
      const double swept = dot(offset, normal_) / dot(extrusion_, normal_);
      if (swept < 0 || swept > 1) return false;
      offset = offset - swept * extrusion_;
    }
    const Vector place = in_plane(offset);
    // A ray from a point inside crosses an odd number of sides.
    bool is_inside = false;
    for (std::size_t k = 0; k < flat_.size(); ++k) {
      const Vector& from = flat_[k];
      const Vector& to = flat_[next(k)];
      if ((from[1] > place[1]) == (to[1] > place[1])) continue;
      if (place[0] < std::lerp(from[0], to[0], (place[1] - from[1]) / (to[1] - from[1])))
        is_inside = !is_inside;
    }
    return is_inside;
  }

 private:
  std::size_t next(std::size_t corner) const { return corner + 1 == corners_.size() ? 0 : corner + 1; }
  Vector in_plane(const Vector& offset) const {
    return {dot(offset, along_), dot(offset, cross(normal_, along_)), 0};
  }

  /// A point that repeats the one before it, as the first may at the end, is one corner.
  void read_corners(const Options& options) {
    for (const Setting& item : options.setting("points").items) {
      const Setting keys{Setting::Form::map, item.text, {item}, {{"points"}}};
      const Vector corner =
          Options(keys, {{.name = "points", .type = ParameterType::vector}}, world_.constants, "a point")
              .vector("points");
      if (!corners_.empty() && corner == corners_.back()) continue;
      corners_.push_back(corner);
      places_.push_back(item.where());
    }
    if (corners_.size() > 1 && corners_.back() == corners_.front()) corners_.pop_back();
    if (corners_.size() < 3)
      throw InputError(options.where("points"), "a polygon needs three different points or more");
  }

  void flatten(const Options& options) {
    const Vector& first = corners_[0];
    const Vector side =
        std::ranges::max(corners_, {}, [&](const Vector& corner) { return length(corner - first); }) - first;
    const auto span_with = [&](const Vector& corner) { return cross(side, corner - first); };
    const Vector area = span_with(
        std::ranges::max(corners_, {}, [&](const Vector& corner) { return length(span_with(corner)); }));
    if (length(area) <= 1e-9 * squared_length(side))
      throw InputError(options.where("points"), "these points lie on one line, and enclose nothing");
    normal_ = area / length(area);
    along_ = side / length(side);
    for (std::size_t k = 0; k < corners_.size(); ++k) {
      flat_.push_back(in_plane(corners_[k] - first));
      // Coordinates that were typed with few digits may be a little off.
      const double off = std::abs(dot(corners_[k] - first, normal_));
      if (off <= 1e-3 * length(side)) continue;
      throw InputError(
          places_[k],
          fmt::format(
              "a polygon's points must lie in one plane, but this one is {:.3g} m from that of three others",
              off));
    }
  }

  void refuse_crossings() const {
    const auto parts = [&](std::size_t side, std::size_t other) {
      const auto turn = [&](std::size_t corner) {
        return cross(flat_[next(side)] - flat_[side], flat_[corner] - flat_[side])[2];
      };
      const double slack = 1e-9 * squared_length(flat_[next(side)] - flat_[side]);
      return std::min(turn(other), turn(next(other))) < -slack &&
             std::max(turn(other), turn(next(other))) > slack;
    };
    for (std::size_t later = 2; later < flat_.size(); ++later) {
      for (std::size_t earlier = 0; earlier + 1 < later; ++earlier) {
        if (!parts(later, earlier) || !parts(earlier, later)) continue;
        throw InputError(
            places_[later],
            fmt::format("the side that starts at point {} crosses the one that starts at point {}; "
                        "list the points in their order around the polygon",
                        later + 1, earlier + 1));
      }
    }
  }

  const World& world_;
  Location where_;
  std::vector<Vector> corners_;
  std::vector<Location> places_;
  /// The corners in the polygon's plane, from the first.
  std::vector<Vector> flat_;
  Vector normal_{};
  Vector along_{};
  /// In 2-D, a unit of span.
  Vector extrusion_{0, 0, 1};
};

}  // namespace

void add_polygon(Registry& registry) {
  registry.add(ShapeType{"polygon",
                         "The inside of a polygon, which may be concave. In 3-D, the prism that it sweeps.",
                         {{.name = "points",
                           .type = ParameterType::list,
                           .doc = "Its corners, in either order. In 3-D they lie in one plane.",
                           .unit = "m"},
                          {.name = "extrude",
                           .type = ParameterType::vector,
                           .doc = "In 3-D, the vector along which it is swept.",
                           .unit = "m",
                           .optional = true}},
                         construct<Polygon>});
}

}  // namespace sphagnum
