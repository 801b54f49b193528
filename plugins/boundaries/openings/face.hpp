#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// The flat rectangle or disc of an opening, and the columns, one spacing wide, that stand on it and around
/// it. Points count from the scene's origin. Local coordinates are in spacings: the first goes into the
/// fluid, and the others along the face.
class Face {
 public:
  /// `sense` is 1 if the key `direction` points into the fluid, and -1 if it points out.
  Face(const Context& context, const Options& options, double sense);

  const Vector& inward() const { return axes_[0]; }
  /// How far the particles beyond it reach, in spacings.
  double depth() const { return depth_; }

  Vector local(const Vector& point) const;
  /// The point on a column's axis that is `ahead` spacings into the fluid.
  Vector point(std::size_t column, double ahead) const;

  /// Its area as the scene gives it, before it is rounded to columns; in 2-D, its width.
  double given_area() const;
  /// Maps the unit square evenly onto that area.
  Vector given_point(double first, double second) const;

  std::size_t columns() const { return counts_[0] * counts_[1]; }
  /// In the scene's coordinates.
  Box bounds() const;
  /// Whether a column stands on the face, and not on the rim around it.
  bool holds(std::size_t column) const;
  /// The column that a local point lies in, if any.
  std::optional<std::size_t> column_of(const Vector& local) const;
  /// Visits the columns that have no room for a particle beside this one.
  template <class Visit>
  void for_columns_near(const Vector& local, const Visit& visit) const {
    const std::array<Lane, 2> firsts = lanes_near(local, 0);
    for (const Lane& second : lanes_near(local, 1)) {
      for (const Lane& first : firsts) {
        if (first.gap * first.gap + second.gap * second.gap < 0.72 * 0.72)
          visit(first.index + counts_[0] * second.index);
      }
    }
  }

  /// For each particle, whether it is beyond the face and within the depth, and whether it is not.
  struct Sides {
    Array is_beyond;
    Array stays;
  };
  Sides sides_of(const Group& group) const;

 private:
  /// A row of columns, and how far its middle is from a point. By default there is none within reach.
  struct Lane {
    std::size_t index = 0;
    double gap = 1;
  };
  /// Along a side of the face, those on either hand of a local point. Inline, since each exchange asks it of
  /// every particle in a buffer.
  std::array<Lane, 2> lanes_near(const Vector& local, std::size_t side) const {
    if (side == 1 && world_.dimensions == 2) return {Lane{0, local[2]}, {}};
    const auto lane_at = [&](double place) -> Lane {
      if (!(place >= 0 && place < static_cast<double>(counts_[side]))) return {};
      const auto index = static_cast<int>(place);
      return {static_cast<std::size_t>(index), index - rim_ + 0.5 - local[1 + side]};
    };
    return {lane_at(local[1 + side] - 0.5 + rim_), lane_at(local[1 + side] + 0.5 + rim_)};
  }

  void set_rectangle(const Options& options);
  void set_disc(const Options& options);
  void refuse_periodic_conflicts(const Options& options) const;
  std::array<double, 2> axis_of(std::size_t column) const;

  const World& world_;
  double spacing_;
  double depth_;
  /// The columns on each side of the face, whose walls the particles on it can feel.
  double rim_;
  std::array<Vector, 3> axes_{};
  /// In the scene's coordinates.
  Vector corner_{};
  /// The rest is in spacings.
  std::array<double, 2> middle_{};
  std::array<double, 2> half_widths_{};
  /// Of a rectangle, before they are rounded. A disc has none.
  std::optional<std::array<double, 2>> given_widths_;
  double radius_ = 1e9;
  std::array<std::size_t, 2> counts_{1, 1};
};

}  // namespace sphagnum
