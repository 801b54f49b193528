#pragma once
#include <functional>
#include <sphagnum/bounded_shape.hpp>

namespace sphagnum {

/// The points `corner + (i + 1/2) * spacing`, for whole `i` from `first` to before `last` on each axis.
struct Lattice {
  /// An empty one at the scene's zero. Without a spacing it refuses the shape at `where`.
  Lattice(const World& world, const Location& where);

  /// The part of the endless lattice that covers a box.
  Lattice around(const Box& box) const;
  double count() const;
  /// Around the cells of its points.
  Box box() const;
  /// Whether a point lies in the cell of one of its points.
  bool holds(const Vector& point) const;
  /// Those that `is_wanted`, x fastest. Each rank takes an equal run of rows. `hole` is a part of the same
  /// lattice to leave out.
  std::vector<Vector> points(const std::function<bool(const Vector&)>& is_wanted, const Ranks& ranks,
                             const Lattice* hole = nullptr) const;

  std::size_t axes;
  double spacing;
  Vector corner{};
  Vector first{};
  Vector last{0, 0, 1};

 private:
  /// Without the rows outside the world's `filled_box`.
  Lattice trimmed() const;

  std::optional<Box> filled_box_;
};

/// A shape whose particles lie on a lattice.
class LatticeShape : public BoundedShape {
 public:
  Particles fill() const final { return {fill_part({})}; }
  bool fills_parts() const final { return true; }
};

/// This rank's part of the points of the scene's lattice that a shape contains. It refuses, at `where`, a
/// shape whose bounds are too large to search.
std::vector<Vector> fill_within_bounds(const World& world, const Location& where, const BoundedShape& shape,
                                       const Ranks& ranks);

/// Points on a shape's boundary are inside it, whichever way they were rounded.
inline double boundary_slack(const World& world) { return 1e-6 * world.spacing.value_or(0); }

}  // namespace sphagnum
