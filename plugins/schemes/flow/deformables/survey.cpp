#include "survey.hpp"

#include <fmt/format.h>

#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/true_shape.hpp>
#include <sphagnum/support/point_grid.hpp>

namespace sphagnum {
namespace {

/// The spacings of wall that a fluid needs.
constexpr double wall_layers = 3;

/// Some groups' shapes, as they lie at the start. A file of points has a cell around each.
class Matter {
 public:
  Matter(const Context& context, const Groups& groups) : world_(context.world) {
    for (const Group* group : groups) {
      const Region& region = context.region(*group);
      const double spacing = notes_on(context, *group).spacing.value_or(*world_.spacing);
      Part& part =
          parts_.emplace_back(group, &region, context.solids().pose(*group),
                              PointGrid(world_.axes(), world_.periodic, 0.75 * spacing, 5 * spacing));
      if (std::ranges::any_of(region.fill, &Shape::is_given))
        part.points.add(group->ranks.join(places_of(world_, *group)));
    }
  }

  /// The first group that holds a point, or null.
  const Group* at(Vector point) const {
    for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
      if (const double period = world_.period(axis); period > 0)
        point[axis] -= period * std::floor((point[axis] - world_.periodic.min[axis]) / period);
    }
    for (const Part& part : parts_) {
      if (part.region->contains(part.pose.unmoved(point)) || part.points.has_point_near(point))
        return part.group;
    }
    return nullptr;
  }

  /// How far the group at a point goes on along a direction, up to `limit`.
  double run_length(const Vector& point, const Vector& direction, double stride, double limit) const {
    const Group* group = at(point);
    double inside = 0;
    while (inside < limit && at(point + (inside + stride) * direction) == group) inside += stride;
    if (inside >= limit) return limit;
    for (int halvings = 1; halvings <= 8; ++halvings) {
      const double part = std::ldexp(stride, -halvings);
      if (at(point + (inside + part) * direction) == group) inside += part;
    }
    return inside + stride / 500;
  }

 private:
  struct Part {
    const Group* group;
    const Region* region;
    Pose pose;
    PointGrid points;
  };

  const World& world_;
  std::vector<Part> parts_;
};

Groups rigid_solids(const Context& context) {
  Groups solids = context.of_kind(GroupKind::wall);
  std::ranges::copy(context.of_kind(GroupKind::body), std::back_inserter(solids));
  return solids;
}

/// Whether a thin part goes on in all directions along its face, as a rod does not.
bool is_plate(const World& world, const Matter& solid, const Vector& middle, const Vector& normal,
              double reach) {
  const Vector other = world.dimensions == 2 || std::abs(normal[2]) < 0.7 ? Vector{0, 0, 1} : Vector{1, 0, 0};
  const Vector first = cross(normal, other) / length(cross(normal, other));
  const auto goes_on = [&](const Vector& along) {
    return solid.at(middle + reach * along) != nullptr || solid.at(middle - reach * along) != nullptr;
  };
  return goes_on(first) && (world.dimensions == 2 || goes_on(cross(normal, first)));
}

/// An elastic group's particles, each with the face that is nearest to it.
struct Faces {
  std::vector<Vector> points;
  std::vector<Vector> normals;
  std::vector<double> depths;
  std::vector<double> thickening;
  /// Zero but in a plate.
  std::vector<double> half_thickness;
};

/// Filling gives a face only to the outer particles. The inner ones of a plate take that of the nearest.
void fill_in_plates(Faces& faces, double reach, double spacing) {
  auto& [points, normals, depths, thickening, half_thickness] = faces;
  const auto cell_of = [&](const Vector& point, std::int64_t around) {
    return CellIndex<>{std::llround(point[0] / reach) + around % 3 - 1,
                       std::llround(point[1] / reach) + around / 3 % 3 - 1,
                       std::llround(point[2] / reach) + around / 9 - 1};
  };
  constexpr std::int64_t own_cell = 13;
  CellMap<std::vector<std::size_t>> outer;
  for (std::size_t k = 0; k < points.size(); ++k) {
    if (half_thickness[k] > 0) outer[cell_of(points[k], own_cell)].push_back(k);
  }
  for (std::size_t k = 0; k < points.size() && !outer.empty(); ++k) {
    if (normals[k] != Vector{} || thickening[k] == 0) continue;
    double least = std::numeric_limits<double>::infinity();
    for (std::int64_t around = 0; around < 27; ++around) {
      const auto cell = outer.find(cell_of(points[k], around));
      if (cell == outer.end()) continue;
      for (const std::size_t other : cell->second) {
        const Vector to_face = points[other] + depths[other] * normals[other] - points[k];
        if (length(to_face) >= std::min(least, half_thickness[other] + spacing)) continue;
        least = length(to_face);
        normals[k] = normals[other];
        depths[k] = dot(to_face, normals[other]);
        thickening[k] = thickening[other];
        half_thickness[k] = half_thickness[other];
      }
    }
  }
}

/// `thin` has a thickness and a particle for each such spot of the surface.
void warn_of_thin_parts(const Context& context, const Group& group,
                        std::vector<std::pair<double, std::size_t>> thin, std::size_t surface) {
  // The tip of any wedge is thin.
  if (20 * thin.size() <= surface) return;
  std::ranges::sort(thin);
  const auto [thickness, particle] = thin[thin.size() / 2];
  context.log(
      LogLevel::warning,
      fmt::format("{}: '{}' has only {:.2g} particles across at {}, and fewer than four bend wrongly; "
                  "give it a 'spacing' of {:.3g} m or less",
                  group.where.text(), group.name(), thickness / group.properties.at("own_spacing"),
                  context.describe_particle(group, particle), thickness / 4));
}

/// Hooke's law is for small strains, and sound must outrun the soil's fall.
void warn_of_softness(const Context& context, const Group& soil, const std::vector<double>& overburden) {
  const Options& keys = *notes_on(context, soil).keys;
  const double pressure = overburden.empty() ? 0 : std::ranges::max(overburden);
  if (keys.real("youngs_modulus") >= 10 * pressure) return;
  context.log(LogLevel::warning,
              fmt::format("{}: '{}' is too soft for its own weight of {:.3g} Pa, and will be crushed; "
                          "'youngs_modulus' is in Pa, and {:.1g} would do",
                          keys.where("youngs_modulus").text(), soil.name(), pressure, 200 * pressure));
}

}  // namespace

std::vector<Vector> places_of(const World& world, const Group& group) {
  std::vector<Vector> points = group.position().read_vectors();
  for (Vector& point : points) point = point + world.origin;
  return points;
}

double survey_elastic(const Context& context, Group& group) {
  const World& world = context.world;
  const Matter own(context, {&group});
  const Matter rigid(context, rigid_solids(context));
  const double spacing = group.properties.at("own_spacing");
  const double density_ratio = group.properties.at("wet_density") / *group.rest_density;
  // From one face, a fluid feels this deep.
  const double reach = density_ratio > 0 ? wall_layers * *world.spacing : 0;
  Faces faces{places_of(world, group), group.field(wall_normal_name).read_vectors(),
              group.field(wall_depth_name).read(), std::vector<double>(group.size(), 1),
              std::vector<double>(group.size())};
  auto& [points, normals, depths, thickening, half_thickness] = faces;
  const std::vector<double> held = group.field("is_held").read();
  std::vector<std::pair<double, std::size_t>> thin;
  std::size_t surface = 0;
  double skin = 0;
  const Group* mover = nullptr;
  for (std::size_t k = 0; k < points.size(); ++k) {
    if (const Group* solid = rigid.at(points[k])) {
      thickening[k] = 0;
      if (held[k] > 0) {
        if (context.solids().moves(*solid)) mover = solid;
        continue;
      }
      throw InputError(
          group.where,
          fmt::format("{} lies inside '{}'; hold that part with 'clamp', or 'cut' one of the two",
                      context.describe_particle(group, k), solid->name()));
    }
    if (normals[k] == Vector{} || own.at(points[k]) == nullptr) continue;
    const Vector inward = -1 * normals[k];
    const double thickness =
        depths[k] + own.run_length(points[k], inward, spacing / 2, std::max(4 * spacing, 2 * reach));
    const Vector face = points[k] - depths[k] * inward;
    if (thickness < 2 * reach &&
        is_plate(world, own, face + thickness / 2 * inward, inward, 1.2 * thickness) &&
        rigid.at(face + (thickness + *world.spacing) * inward) == nullptr) {
      // Its rows then continue the fluid's, at least two deep, so that sums over both are those of one
      // lattice.
      thickening[k] = *world.spacing / std::min(spacing, thickness / 4);
      half_thickness[k] = thickness / 2;
    }
    if (held[k] > 0 || depths[k] >= spacing) continue;
    ++surface;
    if (thickness < 3.7 * spacing) thin.emplace_back(thickness, k);
    skin = std::max(
        skin, density_ratio * *world.spacing / std::clamp(thickness / 2, spacing, 1.5 * *world.spacing));
  }
  if (reach > 0) {
    fill_in_plates(faces, reach, spacing);
    group.field(wall_normal_name).write_vectors(normals);
    group.field(wall_depth_name).write(depths);
    group.field("thickening").write(thickening);
    group.field("half_thickness").write(half_thickness);
  }
  warn_of_thin_parts(context, group, std::move(thin), surface);
  if (mover != nullptr && !notes_on(context, group).keys->has("clamp_to")) {
    context.log(LogLevel::warning,
                fmt::format("{0}: the clamp of '{1}' lies in '{2}', and will stay behind when that moves; to "
                            "carry it along, write 'clamp_to: {2}'",
                            group.where.text(), group.name(), mover->name()));
  }
  return skin;
}

void weigh_soil(const Context& context, Group& soil) {
  const World& world = context.world;
  const double gravity = length(world.gravity);
  if (gravity == 0 || context.is_initialised(soil.field("stress"))) return;
  // In the order in which they take their places.
  Groups groups = rigid_solids(context);
  for (const char* kind : {"elastic", "soil", "fluid"}) {
    std::ranges::copy_if(context.groups, std::back_inserter(groups),
                         [&](const Group* group) { return group->material == kind; });
  }
  const Matter matter(context, groups);
  // A column in a periodic range may have no top.
  const double highest = 1e4 * *world.spacing;
  std::vector<double> overburden;
  std::vector<double> surcharge;
  for (const Vector& point : places_of(world, soil)) {
    overburden.push_back(0);
    surcharge.push_back(0);
    for (double height = 0; height < highest;) {
      const Vector place = point + height * world.up();
      const Group* layer = matter.at(place);
      if (layer == nullptr || (!is_soil(*layer) && layer->kind() != GroupKind::fluid)) break;
      const double thickness = matter.run_length(place, world.up(), 2 * *world.spacing, highest);
      (is_soil(*layer) ? overburden : surcharge).back() += *layer->rest_density * gravity * thickness;
      height += thickness + *world.spacing / 100;
    }
  }
  warn_of_softness(context, soil, overburden);
  soil.field("overburden").write(overburden);
  soil.field("surcharge").write(surcharge);
}

}  // namespace sphagnum
