#include "mooring_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/host_vectors.hpp>
#include <sphagnum/support/fittings.hpp>
#include <sphagnum/support/vectors.hpp>

namespace sphagnum::mooring {
namespace {

/// The keys of one line. The first six have no default.
constexpr std::array line_keys{"at",        "anchor",          "length",   "mass_per_length",
                               "diameter",  "axial_stiffness", "segments", "drag",
                               "added_mass"};

Layout one_line(const Options& options) {
  for (const char* key : std::span(line_keys).first(6)) {
    if (!options.has(key))
      throw InputError(options.where(), fmt::format("a 'mooring' needs the key '{}', or else a 'file'", key));
  }
  if (options.has("translate"))
    throw InputError(options.where("translate"), "'translate' moves the points of a 'file'; leave it out");
  const auto given_or = [&](const char* key, double usual) {
    return options.has(key) ? options.real(key) : usual;
  };
  // The damping is MoorDyn's usual one, and the axial coefficients are typical of a chain.
  const LineType type{options.real("diameter"),
                      options.real("mass_per_length"),
                      options.real("axial_stiffness"),
                      -0.8,
                      given_or("drag", 1.2),
                      given_or("added_mass", 1),
                      0.05,
                      0};
  return {.points = {{Point::Kind::anchor, options.vector("anchor"), options.where("anchor")},
                     {Point::Kind::fairlead, options.vector("at"), options.where("at")}},
          .lines = {{type,
                     {0, 1},
                     options.real("length"),
                     static_cast<std::size_t>(given_or("segments", 50)),
                     options.where("length")}}};
}

Options water_keys(const Context& context, const Options& options) {
  return {options.setting("water"),
          {{.name = "density", .optional = true, .min = 0}, {.name = "level", .optional = true}},
          context.world.constants,
          "'water'"};
}

/// The top of the liquids, if there is any.
std::optional<double> level_of_fluids(const Context& context) {
  const World& world = context.world;
  double top = -std::numeric_limits<double>::infinity();
  for (const Group* fluid : without_gases(context, context.of_kind(GroupKind::fluid))) {
    const HostVectors positions(fluid->position());
    for (std::size_t k = 0; k < positions.size(); ++k)
      top = std::max(top, dot(positions[k] + world.origin, world.up()));
    top = fluid->ranks.max(top);
  }
  return std::isfinite(top) ? std::optional(top + *world.spacing / 2) : std::nullopt;
}

void find_water(const Context& context, const Options& options, Layout& layout) {
  const Options water = water_keys(context, options);
  const std::optional<double> level = level_of_fluids(context);
  if (level && layout.water_level && !water.has("level") &&
      std::abs(*level - *layout.water_level) > 2 * *context.world.spacing) {
    context.log(LogLevel::warning, fmt::format("{}: the file's z = 0 is at a height of {:.6g} m, but the "
                                               "water is filled to {:.6g} m, which is taken; if "
                                               "the file counts from the surface, 'translate' it",
                                               options.where("file").text(), *layout.water_level, *level));
  }
  if (level) layout.water_level = level;
  if (level)
    layout.water_density = without_gases(context, context.of_kind(GroupKind::fluid))[0]->rest_density;
  if (water.has("level")) layout.water_level = water.real("level");
  if (water.has("density")) layout.water_density = water.real("density");
  if (layout.water_level.has_value() != layout.water_density.has_value())
    throw InputError(options.where("water"),
                     "the scene has no fluid, so 'water' needs both a 'density' and a 'level'");
  layout.water_level = layout.water_level.value_or(0);
  layout.water_density = layout.water_density.value_or(0);
}

void find_bed(const Context& context, const Options& options, std::span<const Vector> places,
              Layout& layout) {
  const Vector up = context.world.up();
  std::array lowest{std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
  for (std::size_t k = 0; k < places.size(); ++k) {
    if (layout.points[k].kind == Point::Kind::free) continue;
    double& least = lowest.at(layout.points[k].kind == Point::Kind::anchor ? 0 : 1);
    least = std::min(least, dot(places[k], up));
  }
  if (options.has("bed")) layout.bed = options.real("bed");
  // A line that hangs from above has no bed.
  if (!layout.bed && lowest[0] < lowest[1]) layout.bed = lowest[0];
  for (std::size_t k = 0; layout.bed && k < places.size(); ++k) {
    const double depth = *layout.bed - dot(places[k], up);
    if (layout.points[k].kind == Point::Kind::free || depth < 1e-4 * layout.lines[0].length) continue;
    throw InputError(
        layout.points[k].where,
        fmt::format(
            "this lies {:.3g} m below the bed, which is at a height of {:.6g} m; raise it, or lower the bed",
            depth, *layout.bed));
  }
}

/// Compares the distance from each fairlead to each anchor with the shortest way there along the lines.
void check_reach(const Context& context, const Layout& layout, std::span<const Vector> places) {
  for (std::size_t start = 0; start < places.size(); ++start) {
    if (layout.points[start].kind != Point::Kind::fairlead) continue;
    std::vector<std::pair<double, const Line*>> ways(places.size(),
                                                     {std::numeric_limits<double>::infinity(), nullptr});
    ways[start].first = 0;
    // Bellman and Ford's method. A way passes only through free points.
    for (std::size_t round = 0; round < layout.lines.size(); ++round) {
      for (const Line& line : layout.lines) {
        for (const auto& [from, to] : {line.ends, std::array{line.ends[1], line.ends[0]}}) {
          if ((from == start || layout.points[from].kind == Point::Kind::free) &&
              ways[from].first + line.length < ways[to].first)
            ways[to] = {ways[from].first + line.length, &line};
        }
      }
    }
    for (std::size_t end = 0; end < places.size(); ++end) {
      const auto [way, line] = ways[end];
      const double distance = length(places[end] - places[start]);
      if (layout.points[end].kind != Point::Kind::anchor || distance < 1.05 * way) continue;
      const std::string cause = fmt::format(
          "this line is {:.4g} m long, but its anchor is {:.4g} m from its fairlead", way, distance);
      if (distance > 1.5 * way)
        throw InputError(line->where, cause + ", which it cannot reach; lengthen it, or check both places");
      context.log(LogLevel::warning,
                  fmt::format("{}: {}, so it starts stretched by {:.2g} %; unless that is meant, lengthen it",
                              line->where.text(), cause, 100 * (distance / way - 1)));
    }
  }
}

}  // namespace

std::vector<Parameter> mooring_parameters() {
  using enum ParameterType;
  const auto size = [](const char* key, const char* doc, const char* unit) {
    return Parameter{.name = key, .doc = doc, .unit = unit, .optional = true, .positive = true};
  };
  return {
      numbered_name_parameter("mooring"),
      {.name = "of", .type = text, .doc = "It is the body or wall that has the fairleads."},
      {.name = "at",
       .type = vector,
       .doc = "The fairlead, as that solid's shapes are.",
       .unit = "m",
       .optional = true},
      {.name = "anchor",
       .type = vector,
       .doc = "The other end. It may lie far outside the fluid.",
       .unit = "m",
       .optional = true},
      size("length", "Unstretched.", "m"),
      size("mass_per_length", "In air.", "kg/m"),
      {.name = "diameter",
       .doc = "Of a cylinder with the line's volume.",
       .unit = "m",
       .optional = true,
       .min = 0},
      size("axial_stiffness", "EA.", "N"),
      {.name = "segments", .type = integer, .doc = "Default: 50.", .optional = true, .min = 1, .max = 1e4},
      {.name = "drag",
       .doc = "The coefficient across the line, on that diameter. Default: 1.2.",
       .optional = true,
       .min = 0},
      {.name = "added_mass",
       .doc = "The coefficient across the line. Default: 1.",
       .optional = true,
       .min = 0},
      {.name = "file",
       .type = path,
       .doc = "In place of all those: an input file of MoorDyn.",
       .optional = true},
      {.name = "translate",
       .type = vector,
       .doc = "Where the file's zero is in the scene.",
       .unit = "m",
       .optional = true},
      {.name = "bed",
       .doc = "Its height. Default: the file's depth, or else that of the lowest anchor, if the fairleads "
              "are higher.",
       .unit = "m",
       .optional = true},
      {.name = "bed_friction",
       .doc = "Coulomb's coefficient. Default: the file's, or else 0.",
       .optional = true,
       .min = 0},
      {.name = "water",
       .type = map,
       .doc = "`{density, level}`. Default: the scene's fluid as it is filled, or else the file's water, or "
              "else none.",
       .default_value = Setting{}},
      every_parameter()};
}

Layout read_layout(const Context& context, const Options& options) {
  water_keys(context, options);
  for (const char* key : line_keys) {
    if (options.has("file") && options.has(key))
      throw InputError(options.where(key),
                       fmt::format("the 'file' describes the lines; leave out '{}', or the file", key));
  }
  Layout layout = options.has("file")
                      ? read_moordyn(context, options.path("file"), options.where("file"),
                                     options.has("translate") ? options.vector("translate") : Vector{})
                      : one_line(options);
  if (options.has("bed_friction")) layout.bed_friction = options.real("bed_friction");
  for (std::size_t k = 0; k < layout.points.size(); ++k) {
    if (std::ranges::any_of(layout.lines,
                            [&](const Line& line) { return std::ranges::count(line.ends, k) > 0; }))
      continue;
    throw InputError(layout.points[k].where, "no line ends at this point; take it out, or attach one");
  }
  if (std::ranges::count(layout.points, Point::Kind::fairlead, &Point::kind) == 0)
    throw InputError(
        options.where("file"),
        fmt::format("no point of this file is 'Coupled', so no line holds '{}'", options.text("of").value));
  return layout;
}

void complete_layout(const Context& context, const Options& options, const Pose& pose, Layout& layout) {
  std::vector<Vector> places;
  std::ranges::transform(layout.points, std::back_inserter(places), [&](const Point& point) {
    return point.kind == Point::Kind::fairlead ? pose.moved(point.position) : point.position;
  });
  find_water(context, options, layout);
  check_reach(context, layout, places);
  find_bed(context, options, places, layout);
}

}  // namespace sphagnum::mooring
