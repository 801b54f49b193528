#pragma once
// Shapes as they really are, whatever the lattice. Internal to the library.
#include <sphagnum/context.hpp>

namespace sphagnum {

/// A cube of a lattice or a smaller one, perhaps cut by a plane.
struct Piece {
  Vector center{};
  double half_width = 0;
  /// A unit vector out of the shape, or zero if the cube is whole.
  Vector normal{};
  /// From the centre to the plane, along the normal.
  double height = 0;
};

/// A wall or a body, where the scene gives its shapes.
struct TrueShape {
  /// Together they fill it. There are none if the cubes around its particles do.
  std::vector<Piece> pieces;
  /// Of a body that has pieces: the centres of balls, one spacing across, that touch its surface from within.
  std::vector<Vector> balls;
  /// Each particle's volume over a cube of the spacing. It is empty if all are 1.
  std::vector<double> shares;
};

/// A scheme's constructor calls this to have fluids and solids fill their shapes exactly. A particle then
/// stands for the part of its cell that lies in the shape, and has the `mass` of that part.
void fill_true_shapes(const Context& context);
bool fills_true_shapes(const Context& context);

/// It is known while the scene loads, if that has a body or fills true shapes.
const TrueShape& true_shape_of(const Context& context, const Group& solid);

/// While the groups are filled: whether a point lies in a wall or a body, as those are at the start.
bool is_in_solid(const Context& context, const Vector& point);

/// If a solid has fields of these names, filling gives them the normal of the nearest face, and the
/// particle's depth below it.
inline constexpr const char* wall_normal_name = "wall_normal";
inline constexpr const char* wall_depth_name = "wall_depth";
/// A solid that moves keeps this vector at its angular velocity, which in 2-D is the first part.
inline constexpr const char* wall_spin_name = "wall_spin";

}  // namespace sphagnum
