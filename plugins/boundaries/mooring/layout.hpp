#pragma once
// A mooring as a scene or a file describes it. Units are SI, and places are in the scene's coordinates.
#include <cmath>
#include <sphagnum/context.hpp>

namespace sphagnum::mooring {

struct LineType {
  /// Of a cylinder with the line's volume.
  double diameter = 0;
  double mass_per_length = 0;
  /// EA, in N.
  double axial_stiffness = 0;
  /// BA, in N s. Below zero, its opposite is the damping ratio of one segment, as in MoorDyn.
  double damping = 0;
  /// Morison's coefficients, across the line and along it. Axial drag is on the circumference.
  double drag = 0;
  double added_mass = 0;
  double axial_drag = 0;
  double axial_added_mass = 0;

  /// Of a wave along the line, in N s/m.
  double impedance() const { return std::sqrt(axial_stiffness * mass_per_length); }
  /// Of a segment of that length, in N s/m.
  double segment_damping(double length) const {
    return damping >= 0 ? damping / length : -damping * impedance();
  }
};

/// Where lines end.
struct Point {
  enum class Kind { anchor, fairlead, free };

  Kind kind;
  /// A fairlead's is in the solid's shapes, and a free point's is a guess.
  Vector position;
  Location where;
  std::string label = {};
  /// Of a free point: a sinker or a float.
  double mass = 0;
  double volume = 0;
  /// Its drag coefficient times its frontal area.
  double drag_area = 0;
  double added_mass = 0;
};

struct Line {
  LineType type;
  /// Indices of points.
  std::array<std::size_t, 2> ends;
  double length;
  std::size_t segments;
  Location where;
};

struct Layout {
  std::vector<Point> points;
  std::vector<Line> lines;
  /// Heights count along the scene's `up`.
  std::optional<double> bed;
  double bed_friction = 0;
  std::optional<double> water_level;
  std::optional<double> water_density;
};

/// The lines, line types, points and options of an input file of MoorDyn, version 1 or 2. Its z is the
/// scene's `up`, and its zero lies at `shift`.
Layout read_moordyn(const Context& context, const std::filesystem::path& path, const Location& named_at,
                    const Vector& shift);

}  // namespace sphagnum::mooring
