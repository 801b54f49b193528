// The keys that the built-in materials take, as <sphagnum/scene_format.hpp> gives them.
#include <sphagnum/scene_format.hpp>

namespace sphagnum {

std::vector<Parameter> group_parameters() {
  using enum ParameterType;
  return {
      {.name = "kind",
       .type = text,
       .doc = "It is fluid, wall, body, elastic, soil or points.",
       .choices = {"fluid", "wall", "body", "points"}},
      {.name = "density",
       .doc = "A fluid's at rest, or a solid's own. A wall's default is that of the first fluid.",
       .unit = "kg/m3",
       .optional = true,
       .positive = true},
      {.name = "sound_speed",
       .doc = "A fluid's own, under `flow`. Default: the scheme's.",
       .unit = "m/s",
       .optional = true,
       .positive = true},
      {.name = "exponent",
       .doc = "That of a fluid's own equation of state, under `flow`: 1.4 for air. Default: 7.",
       .optional = true,
       .min = 1,
       .max = 100},
      {.name = "fill",
       .type = list,
       .doc = "The shapes that hold its particles.",
       .default_value = Setting{}},
      {.name = "cut", .type = list, .doc = "Shapes to leave empty.", .default_value = Setting{}},
      {.name = "initial",
       .type = map,
       .doc = "Fields at the start, as formulas of `x`, `y` and `z`. A body also takes `angular_velocity`.",
       .default_value = Setting{}},
      {.name = "properties",
       .type = map,
       .doc = "Numbers of its own by name, which terms read as `i.NAME`.",
       .optional = true},
      {.name = "motion", .type = map, .doc = "How a wall, or a group of points, moves.", .optional = true},
      {.name = "mass",
       .doc = "A body's, in place of its `density`.",
       .unit = "kg",
       .optional = true,
       .positive = true},
      {.name = "center",
       .type = vector,
       .doc = "A body's centre of mass. Default: that of its particles.",
       .unit = "m",
       .optional = true},
      {.name = "inertia",
       .type = numbers,
       .doc = "A body's, about its centre: one moment in 2-D; three, or the tensor's rows, in 3-D. Default: "
              "that of its shapes, evenly filled.",
       .unit = "kg m2",
       .optional = true},
      {.name = "lock",
       .type = names,
       .doc = "The ways in which a body cannot move. In 2-D it turns by `angle`; in 3-D by `roll`, `pitch` "
              "and `yaw`, about the scene's x, y and z.",
       .optional = true,
       .choices = {"x", "y", "z", "angle", "roll", "pitch", "yaw"}},
      {.name = "friction",
       .doc = "Coulomb's coefficient where two solids touch; if both have one, the less. Default: 0.3 for a "
              "body. A solid that has none is smooth to an elastic one, and rough to a soil.",
       .optional = true,
       .min = 0},
      {.name = "places",
       .type = list_or_path,
       .doc = "Makes a copy of a wall's or a body's shapes at each place. Each copy of a body moves by "
              "itself. A place is `[x, y]` or `[x, y, angle]` in 2-D, and `[x, y, z]` or `[x, y, z, roll, "
              "pitch, yaw]` in 3-D. A table has columns of those names.",
       .optional = true},
      {.name = "separate",
       .type = boolean,
       .doc =
           "Whether each shape of a body, and each separate part of a mesh, moves by itself. Default: false.",
       .optional = true}};
}

std::vector<Parameter> motion_parameters() {
  using enum ParameterType;
  return {
      {.name = "translation",
       .type = vector,
       .doc = "From where the shapes are, as formulas of `t`.",
       .unit = "m",
       .optional = true,
       .varies = true},
      {.name = "rotation",
       .type = map,
       .doc = "`{center, axis, angle}`. The centre follows the translation.",
       .optional = true},
      {.name = "file",
       .type = path,
       .doc =
           "A table with the column `time`, and any of `x`, `y`, `z`, and `angle` or `roll`, `pitch`, `yaw`.",
       .optional = true},
      {.name = "from_first_row",
       .type = boolean,
       .doc = "Whether the table's values count from its first row, not from zero.",
       .default_value = yaml("false")}};
}

std::vector<Parameter> rotation_parameters() {
  using enum ParameterType;
  return {{.name = "center", .type = vector, .doc = "It is a point on the axis.", .unit = "m"},
          {.name = "axis",
           .type = numbers,
           .doc = "A direction of three numbers. Not needed in 2-D, or with `roll`, `pitch` and `yaw`.",
           .optional = true},
          {.name = "angle",
           .doc = "Anticlockwise, as a formula of `t`. Not needed with a table.",
           .unit = "rad",
           .optional = true,
           .varies = true}};
}

}  // namespace sphagnum
