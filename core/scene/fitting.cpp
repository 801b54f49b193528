#include "fitting.hpp"

#include <algorithm>
#include <cmath>

#include "adapters/internals.hpp"
#include "surface_facets.hpp"

namespace sphagnum {
namespace {

/// A cell with less than this share in its shape gets no particle, and its neighbours take its volume. Solids
/// stay as they are, so nearly any part will do. Fluid would sort itself by size.
constexpr double least_solid_share = 0.02;
constexpr double least_fluid_share = 0.49;

struct Lump {
  double share = 0;
  Vector centroid{};

  void take_in(double more, const Vector& place) {
    share += more;
    centroid = centroid + more / share * (place - centroid);
  }
};

/// The particle of each site that is not simply a whole cell. A share of zero means none. It keeps the
/// shape's volume and its centre.
std::map<Rim::Site, Lump> lumps_of(const Rim& rim, const Inside& inside, double least_share) {
  std::map<Rim::Site, Lump> lumps;
  for (const auto& [site, cell] : rim.cells)
    lumps[site] = cell.share < least_share ? Lump{} : Lump{cell.share, cell.centroid};
  for (const auto& [site, cell] : rim.cells) {
    if (cell.share >= least_share) continue;
    std::vector<std::pair<Rim::Site, double>> takers;
    double total = 0;
    for (const Rim::Site& near : rim.around(site)) {
      const auto other = rim.cells.find(near);
      const bool is_cut = other != rim.cells.end();
      if (is_cut ? other->second.share < least_share : !inside(rim.center_of(near))) continue;
      // The nearest takes most, and a small one more than a whole one.
      const double squared =
          squared_length((is_cut ? other->second.centroid : rim.center_of(near)) - cell.centroid);
      total += takers.emplace_back(near, std::pow(squared * (is_cut ? other->second.share : 1), -2)).second;
    }
    for (const auto& [near, weight] : takers)
      lumps.try_emplace(near, Lump{1, rim.center_of(near)})
          .first->second.take_in(cell.share * weight / total, cell.centroid);
  }
  return lumps;
}

}  // namespace

SolidRegions::SolidRegions(const Context& context, const std::vector<RegionTree>& trees) {
  for (std::size_t k = 0; k < trees.size(); ++k) {
    const Group& group = *context.groups[k];
    if (group.kind() == GroupKind::wall || group.kind() == GroupKind::body)
      solids_.push_back({&group, &trees[k], context.solids().pose(group), context.solids().moves(group)});
  }
  for (std::size_t axis = 0; axis < context.world.axes(); ++axis) {
    const double period = context.world.period(axis);
    for (std::size_t k = 0, count = images_.size(); period > 0 && k < 2 * count; ++k)
      images_.emplace_back(Vector(images_[k / 2])).at(axis) = k % 2 == 0 ? period : -period;
  }
}

bool SolidRegions::contains(const Vector& point) const {
  return std::ranges::any_of(solids_, [&](const Solid& solid) {
    return std::ranges::any_of(images_, [&](const Vector& shift) {
      return solid.tree->contains(solid.moves ? solid.pose.unmoved(point + shift) : point + shift);
    });
  });
}

bool SolidRegions::covers(const Group& solid, const Vector& point) const {
  const bool moves = std::ranges::find(solids_, &solid, &Solid::group)->moves;
  return std::ranges::any_of(solids_, [&](const Solid& other) {
    return (other.group == &solid || (!moves && !other.moves)) &&
           std::ranges::any_of(images_,
                               [&](const Vector& shift) { return other.tree->contains(point + shift); });
  });
}

Fitting::Fitting(const Context& context, const Group& group, const SolidRegions& solids)
    : context_(context),
      group_(group),
      solids_(solids),
      is_solid_(group.kind() != GroupKind::fluid),
      moves_particles_(fills_true_shapes(context)) {}

void Fitting::trace(const Rim& rim, std::span<const Vector> points) {
  const double spacing = *context_.world.spacing;
  for (const Vector& point : points) {
    if (!rim.cells.contains(rim.site_of(point))) pieces_.push_back({point, spacing / 2});
  }
  std::vector<Facet> facets = rim.is_on_lattice() ? rim.sides : facets_around(context_.world, points);
  for (const auto& [site, cell] : rim.cells) {
    pieces_.insert(pieces_.end(), cell.pieces.begin(), cell.pieces.end());
    facets.insert(facets.end(), cell.facets.begin(), cell.facets.end());
  }
  std::ranges::copy_if(facets, std::back_inserter(facets_), [&](const Facet& facet) {
    // The normal of a tiny facet is mostly rounding.
    return facet.radius > 0.05 * spacing &&
           !(rim.is_on_lattice() && solids_.covers(group_, facet.point + 0.05 * spacing * facet.normal));
  });
}

void Fitting::add(Shape::Particles& particles, const Inside& inside, bool is_given) {
  std::vector<Vector>& points = particles.positions;
  // Particles that bring fields are not just places on a lattice.
  const bool is_fixed = is_given || !particles.fields.empty();
  const Rim rim(context_.world, group_.ranks, inside, is_fixed ? std::span<const Vector>() : points);
  is_cut_ = is_cut_ || !rim.cells.empty();
  if (is_solid_) trace(rim, points);
  if (!moves_particles_) return;
  if (rim.cells.empty()) return shares_.resize(shares_.size() + points.size(), 1);

  std::map<Rim::Site, Lump> lumps = lumps_of(rim, inside, is_solid_ ? least_solid_share : least_fluid_share);
  std::vector<Vector> fitted;
  const auto keep = [&](const Lump& lump) {
    if (lump.share == 0) return;
    fitted.push_back(lump.centroid);
    shares_.push_back(lump.share);
  };
  for (const Vector& point : points) {
    const auto found = lumps.find(rim.site_of(point));
    keep(found == lumps.end() ? Lump{1, point} : found->second);
  }
  // The cells whose centres are outside come last, so that ids are the same on any number of ranks.
  for (const auto& [site, lump] : lumps) {
    if (group_.ranks.index() + 1 == group_.ranks.count() && !inside(rim.center_of(site))) keep(lump);
  }
  points = std::move(fitted);
}

void Fitting::finish(Shape::Particles& particles) {
  const World& world = context_.world;
  const double spacing = *world.spacing;
  if (moves_particles_ && is_cut_ && group_.rest_density) {
    std::vector<double>& masses = particles.fields["mass"];
    masses.resize(shares_.size());
    // A file may have given some their masses.
    for (std::size_t k = 0; k < masses.size(); ++k) {
      if (masses[k] == 0) masses[k] = shares_[k] * *group_.rest_density * std::pow(spacing, world.dimensions);
    }
  }
  if (!is_solid_) return;
  const SurfaceFacets surface(world, std::move(facets_));
  if (is_cut_) {
    context_.internals().true_shapes[&group_] = {
        std::move(pieces_), group_.kind() == GroupKind::body ? surface.inner_balls() : std::vector<Vector>{},
        std::move(shares_)};
  }
  if (!moves_particles_ || group_.find(wall_normal_name) == nullptr) return;
  std::vector<double> normals;
  std::vector<double> depths;
  for (const Vector& point : particles.positions) {
    const std::optional<Facet> facet = surface.nearest(point);
    const Vector normal = facet ? facet->normal : Vector{};
    normals.insert(normals.end(), normal.begin(), normal.begin() + world.dimensions);
    depths.push_back(facet ? dot(facet->point - point, normal) : spacing / 2);
  }
  particles.fields[wall_normal_name] = std::move(normals);
  particles.fields[wall_depth_name] = std::move(depths);
}

}  // namespace sphagnum
