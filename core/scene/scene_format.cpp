#include <sphagnum/scene_format.hpp>

namespace sphagnum {

std::vector<Parameter> scene_parameters() {
  using enum ParameterType;
  return {
      {.name = "version",
       .type = text,
       .doc = "The version of the scene format: 1.",
       .default_value = yaml("1"),
       .choices = {"1"}},
      {.name = "parameters",
       .type = map,
       .doc = "Named numbers, which any formula in the scene may use.",
       .default_value = Setting{}},
      {.name = "dimensions", .type = integer, .doc = "2 or 3.", .min = 2, .max = 3},
      {.name = "spacing",
       .doc = "The distance between particles.",
       .unit = "m",
       .optional = true,
       .positive = true},
      {.name = "gravity", .type = vector, .doc = "Default: none.", .unit = "m/s2", .optional = true},
      {.name = "start_time", .doc = "The time at the start.", .unit = "s", .default_value = yaml("0")},
      {.name = "end_time",
       .doc = "Default: the start, so that every stage runs once.",
       .unit = "s",
       .optional = true},
      {.name = "precision",
       .type = text,
       .doc = "Of reals on the device.",
       .default_value = yaml("single"),
       .choices = {"single", "double"}},
      {.name = "seed",
       .type = integer,
       .doc = "Chooses the numbers of `random()` and `normal()`. Default: 0.",
       .optional = true},
      {.name = "periodic",
       .type = map,
       .doc = "Ranges by axis, such as `{x: [0, 1]}`.",
       .default_value = Setting{}},
      {.name = "domain",
       .type = map,
       .doc = "`{min, max}`: particles that leave it are removed and counted.",
       .optional = true},
      {.name = "plugins",
       .type = names,
       .doc = "Plugin files, relative to the scene.",
       .default_value = yaml("[]")},
      {.name = "series",
       .type = map,
       .doc = "Measured tables by name, which any formula of `t` may call.",
       .default_value = Setting{}},
      {.name = "refine",
       .type = list,
       .doc = "Boxes in which the particles are finer. It needs the scheme flow.",
       .default_value = Setting{}},
      {.name = "groups", .type = map, .doc = "The groups of particles, by name."},
      {.name = "stages", .type = list, .doc = "A list of `name: {parameters}`.", .default_value = Setting{}},
      {.name = "test",
       .type = map,
       .doc = "How `sphagnum test` runs and judges the scene.",
       .optional = true}};
}

std::vector<Parameter> refine_parameters() {
  return {
      {.name = "box", .type = ParameterType::map, .doc = "`{min, max}`. All of it has the finest spacing."},
      {.name = "levels",
       .type = ParameterType::integer,
       .doc = "How often the spacing is halved. The levels between are made around the box.",
       .default_value = yaml("1"),
       .min = 1,
       .max = 4},
      {.name = "follow",
       .type = ParameterType::text,
       .doc = "A body, or a group with a motion, whose centre carries the box along. The box does not turn.",
       .optional = true}};
}

std::vector<Parameter> series_parameters() {
  return {{.name = "file", .type = ParameterType::path, .doc = "A table with the column `time`."},
          {.name = "column",
           .type = ParameterType::text,
           .doc = "Its name, or its number from 1. Default: the only one beside the time.",
           .optional = true}};
}

}  // namespace sphagnum
