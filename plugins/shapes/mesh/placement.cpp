#include "placement.hpp"

#include <utility>

#include <sphagnum/support/angles.hpp>

namespace sphagnum::mesh {
namespace {

struct Turn {
  /// Of unit length.
  Vector axis;
  double angle;
};

/// From `{x: angle, ...}` in the order written, or from `{axis, angle}` as in a motion. A mesh has three
/// dimensions in any scene.
std::vector<Turn> turns_of(const Setting& given, const Context& context) {
  Constants constants = context.world.constants;
  const bool is_flat = std::exchange(constants.dimensions, 3) == 2;
  if (given.find("axis") != nullptr || given.find("angle") != nullptr) {
    Parameter axis{.name = "axis", .type = ParameterType::vector, .doc = "Such as [0, 0, 1]."};
    if (is_flat) axis.default_value = yaml("[0, 0, 1]");
    const Options options(given, {axis, {.name = "angle", .doc = "In radians."}}, constants,
                          "'rotate' about one axis");
    const double size = length(options.vector("axis"));
    if (size == 0)
      throw InputError(options.where("axis"), "this axis has no direction; give one, such as [0, 0, 1]");
    warn_if_degrees(context, options.real("angle"), options.where("angle"));
    return {{1 / size * options.vector("axis"), options.real("angle")}};
  }
  std::vector<Parameter> angles;
  for (const char* name : {"x", "y", "z", "axis", "angle"})
    angles.push_back({.name = name, .optional = true});
  const Options options(given, angles, constants, "'rotate'");
  std::vector<Turn> turns;
  for (const Text& key : given.keys) {
    warn_if_degrees(context, options.real(key.value), options.where(key.value));
    turns.emplace_back(Vector{}, options.real(key.value))
        .axis.at(static_cast<std::size_t>(key.value[0] - 'x')) = 1;
  }
  return turns;
}

}  // namespace

void place(Surface& surface, const Options& options, const Context& context) {
  const double scale = options.real("scale");
  Corners columns{{{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}}};
  if (options.has("rotate")) {
    for (const auto& [axis, angle] : turns_of(options.setting("rotate"), context)) {
      // Rodrigues' formula.
      for (Vector& column : columns)
        column = std::cos(angle) * column + std::sin(angle) * cross(axis, column) +
                 (1 - std::cos(angle)) * dot(axis, column) * axis;
    }
  }
  const Vector shift = options.vector("translate");
  for (Vector& vertex : surface.vertices)
    vertex = vertex[0] * columns[0] + vertex[1] * columns[1] + vertex[2] * columns[2] + shift;
}

}  // namespace sphagnum::mesh
