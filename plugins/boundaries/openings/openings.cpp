// The keys of `inlet` and `outlet`.
#include "built_in_plugins.hpp"
#include "opening.hpp"

namespace sphagnum {
namespace {

StageType opening_type(const std::string& stage, const std::string& doc, const char* sense,
                       const char* group_default) {
  using enum ParameterType;
  // The opening has cut the walls where it is.
  constexpr auto refuses = Parameter::OnChange::refuses;
  const auto place = [](const char* key, const char* meaning) {
    return Parameter{
        .name = key, .type = vector, .doc = meaning, .unit = "m", .optional = true, .on_change = refuses};
  };
  return {
      .name = stage,
      .doc = doc +
             " It cuts its way through fixed walls, and writes NAME.csv with the `mass_in`, `mass_out`, "
             "`count_in` and `count_out` so far.",
      .parameters =
          {place("from", "One end of the opening; in 3-D, a corner of a rectangle with a level edge."),
           place("to", "The other end, or the opposite corner."),
           place("center", "In their place, the centre of a round opening."),
           {.name = "radius",
            .doc = "Its radius.",
            .unit = "m",
            .optional = true,
            .positive = true,
            .on_change = refuses},
           {.name = "direction",
            .type = vector,
            .doc = std::string("At right angles to the opening, and ") + sense + " the fluid.",
            .on_change = refuses},
           {.name = "velocity",
            .type = vector,
            .doc = "The pressure then follows from the flow.",
            .unit = "m/s",
            .optional = true,
            .varies = true},
           {.name = "pressure",
            .doc = "The velocity then follows from the flow. It includes the background pressure.",
            .unit = "Pa",
            .optional = true,
            .varies = true},
           {.name = "level",
            .doc = "The height of the surface beyond the opening. Without `velocity`, it gives the pressure.",
            .unit = "m",
            .optional = true,
            .varies = true},
           {.name = "layers",
            .type = map,
            .doc = "In place of `group` and `level`, under `flow`: several fluids, each with the height of "
                   "its top, "
                   "such as `{water: 0.2, oil: 0.3}`.",
            .optional = true},
           {.name = "reservoir",
            .type = boolean,
            .doc = "Whether the fluid beyond is at rest, so that its pressure drops as it flows in. Default: "
                   "true, except with `pressure`.",
            .optional = true},
           {.name = "fields",
            .type = map,
            .doc = "What the fluid brings in, such as `{dye: 1}`, as formulas of `x`, `y`, `z` and `t`. "
                   "Other fields are as the group's `initial` and the terms' `start` set them.",
            .default_value = Setting{}},
           {.name = "group",
            .type = text,
            .doc = std::string("The fluid that flows in; any may flow out. Default: ") + group_default,
            .optional = true},
           {.name = "name", .type = text, .doc = "The table's name.", .default_value = yaml(stage)},
           every_parameter()},
      .make = [stage](Context& context,
                      const Options& options) { return std::make_unique<Opening>(context, options, stage); },
      .phase = Phase::output,
      .runs_split = true,
      .steers = true};
}

}  // namespace

void add_openings(Registry& registry) {
  registry.add(opening_type("inlet",
                            "An opening that supplies fluid, at a given `velocity`, `pressure` or `level`.",
                            "into", "the only liquid."));
  registry.add(opening_type(
      "outlet",
      "An opening that takes fluid away, at a given `velocity`, `pressure` or `level`, or else freely.",
      "out of", "the first liquid."));
}

}  // namespace sphagnum
