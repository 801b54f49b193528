// The kinds `elastic` and `soil`: their keys, and the fields and properties that those give.
#include "deformable_materials.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <sphagnum/internal/scheme_variant.hpp>
#include <sphagnum/solid_mover.hpp>

#include "embedded/plugins/materials/elastic_law.yaml.hpp"
#include "embedded/plugins/materials/soil_law.yaml.hpp"
#include "embedded/plugins/materials/tensors.yaml.hpp"

namespace sphagnum {
namespace {

double sine_of_degrees(double angle) { return std::sin(angle * std::numbers::pi / 180); }

double real_or(const Options& keys, const char* key, double otherwise) {
  return keys.has(key) ? keys.real(key) : otherwise;
}

void declare_deformable(Context& context, Group& group, const Options& keys) {
  const double modulus = keys.real("youngs_modulus");
  const double ratio = keys.real("poisson_ratio");
  if (ratio <= -1 || ratio >= 0.5) {
    throw InputError(keys.where("poisson_ratio"),
                     "'poisson_ratio' must lie between -1 and 0.5, and reach neither; for rubber take 0.45, "
                     "since sound would be infinitely fast at 0.5");
  }
  group.rest_density = keys.real("density");
  if (*group.rest_density < 10) {
    context.log(
        LogLevel::warning,
        fmt::format(
            "{0}: 'density' is in kg/m3, and {1:g} is lighter than any foam; for {1:g} g/cm3, write {2:g}",
            keys.where("density").text(), *group.rest_density, 1000 * *group.rest_density));
  }
  declare_matter(context, group);
  group.properties["shear_modulus"] = modulus / (2 * (1 + ratio));
  group.properties["lame_modulus"] = modulus * ratio / ((1 + ratio) * (1 - 2 * ratio));
  using enum FieldType;
  constexpr FieldRole scratch = FieldRole::scratch;
  const FieldRole in_plane_only = context.world.dimensions == 2 ? FieldRole::state : scratch;
  for (const FieldDeclaration& field :
       std::vector<FieldDeclaration>{{"displacement", vector, "m"},
                                     {"stress", matrix, "Pa"},
                                     {"stress_across", real, "Pa", in_plane_only},
                                     {"von_mises", real, "Pa"},
                                     {"strain", matrix, "1"},
                                     {"load", vector, "m/s2", scratch},
                                     {applied_acceleration_name, vector, "m/s2", scratch}})
    group.declare(field);
  give_functions(context, group, embedded::tensors_yaml);
}

void declare_elastic(Context& context, Group& group, const Options& keys) {
  declare_deformable(context, group, keys);
  if (keys.has("hardening") && !keys.has("yield_stress"))
    throw InputError(keys.where("hardening"),
                     "a solid hardens only once it yields; give it a 'yield_stress'");
  if (real_or(keys, "yield_stress", 0) >= keys.real("youngs_modulus"))
    throw InputError(keys.where("yield_stress"),
                     "'yield_stress' must be below 'youngs_modulus'; give both in Pa");
  if (keys.has("yield_stress") && keys.real("yield_stress") < 1e-6 * keys.real("youngs_modulus")) {
    context.log(
        LogLevel::warning,
        fmt::format(
            "{}: '{}' would yield at a strain of under a millionth; 'yield_stress' is in Pa, not in MPa",
            keys.where("yield_stress").text(), group.name()));
  }
  if (keys.has("clamp_to") && !keys.has("clamp"))
    throw InputError(
        keys.where("clamp_to"),
        "'clamp_to' carries the particles that are held; list shapes around those under 'clamp'");
  if (notes_on(context, group).spacing > 1.000001 * *context.world.spacing)
    throw InputError(keys.where("spacing"),
                     "an elastic solid may be finer than the scene, but not coarser; narrow its 'spacing'");
  for (const char* name : {"displacement", "stress", "strain"}) {
    const Setting* given = keys.setting("initial").find(name);
    if (given == nullptr) continue;
    throw InputError(
        given->where(),
        fmt::format("an elastic solid starts unstrained in its shapes, so its '{}' is read-only; "
                    "give it a 'velocity' instead",
                    name));
  }
  group.properties["is_neo_hookean"] = keys.has("model") && keys.text("model").value == "neo_hookean" ? 1 : 0;
  for (const char* key : {"damping", "yield_stress", "hardening"})
    group.properties[key] = real_or(keys, key, 0);
  group.declare({.name = "clamp_force",
                 .type = FieldType::vector,
                 .unit = "N",
                 .role = keys.has("clamp") ? FieldRole::state : FieldRole::scratch});
}

void declare_soil(Context& context, Group& group, const Options& keys) {
  declare_deformable(context, group, keys);
  const double friction = keys.real("friction_angle");
  const double dilation = real_or(keys, "dilation_angle", 0);
  if (friction > 0 && friction < 1)
    throw InputError(
        keys.where("friction_angle"),
        fmt::format("'friction_angle' is in degrees, and no soil has {0:g}; if that is in radians, "
                    "write degrees({0:g})",
                    friction));
  if (dilation > friction)
    throw InputError(keys.where("dilation_angle"),
                     "'dilation_angle' cannot exceed 'friction_angle', or shear would make energy; sand has "
                     "about 30 degrees less than its friction, and clay 0");
  if (friction == 0 && real_or(keys, "cohesion", 0) == 0)
    throw InputError(keys.where("friction_angle"),
                     "with neither friction nor 'cohesion' a soil has no strength; make it a fluid");
  group.properties["friction_sine"] = sine_of_degrees(friction);
  group.properties["dilation_sine"] = sine_of_degrees(dilation);
  group.properties["cohesion"] = real_or(keys, "cohesion", 0);
}

std::vector<Parameter> with_moduli(const std::vector<Parameter>& own) {
  std::vector<Parameter> keys{
      {.name = "density",
       .doc = "It is about 7800 for steel, and 1800 for sand.",
       .unit = "kg/m3",
       .positive = true},
      {.name = "youngs_modulus", .doc = "Of an elastic solid or a soil.", .unit = "Pa", .positive = true},
      {.name = "poisson_ratio", .doc = "Of an elastic solid or a soil. It is below 0.5."}};
  keys.insert(keys.end(), own.begin(), own.end());
  return keys;
}

std::vector<Parameter> elastic_keys() {
  using enum ParameterType;
  return with_moduli(
      {{.name = "model",
        .type = text,
        .doc = "An elastic solid's law. Default: `st_venant_kirchhoff`.",
        .optional = true,
        .choices = {"st_venant_kirchhoff", "neo_hookean"}},
       {.name = "clamp", .type = list, .doc = "Shapes in which an elastic solid is held.", .optional = true},
       {.name = "clamp_to",
        .type = text,
        .doc = "The wall or body that carries the clamp. Default: it stands still.",
        .optional = true},
       {.name = "damping",
        .doc = "The rate at which an elastic solid loses its velocity, relative to its clamp. Default: 0.",
        .unit = "1/s",
        .optional = true,
        .min = 0},
       {.name = "yield_stress",
        .doc = "The von Mises stress at which an elastic solid flows. Default: it never does.",
        .unit = "Pa",
        .optional = true,
        .positive = true},
       {.name = "hardening",
        .doc = "The rise of the yield stress with the plastic strain. Default: 0.",
        .unit = "Pa",
        .optional = true,
        .min = 0},
       {.name = "spacing",
        .doc = "An elastic solid's own, if it is finer than the scene's.",
        .unit = "m",
        .optional = true,
        .positive = true},
       {.name = "friction", .optional = true, .min = 0}});
}

std::vector<Parameter> soil_keys() {
  return with_moduli(
      {{.name = "friction_angle",
        .doc = "A soil's, as in Mohr and Coulomb's law.",
        .unit = "degrees",
        .min = 0,
        .max = 70},
       {.name = "cohesion", .doc = "A soil's. Default: 0.", .unit = "Pa", .optional = true, .min = 0},
       {.name = "dilation_angle",
        .doc = "A soil's. Default: 0.",
        .unit = "degrees",
        .optional = true,
        .min = 0}});
}

}  // namespace

void add_deformable_materials(Registry& registry) {
  constexpr GroupKind kind = GroupKind::deformable;
  registry.add(MaterialType{"elastic", kind, elastic_keys(), declare_elastic, embedded::elastic_law_yaml});
  registry.add(MaterialType{"soil", kind, soil_keys(), declare_soil, embedded::soil_law_yaml});
}

}  // namespace sphagnum
