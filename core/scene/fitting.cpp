#include "fitting.hpp"

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/slices.hpp>
#include <sphagnum/internal/tiled_map.hpp>

#include "adapters/internals.hpp"
#include "surface_facets.hpp"

namespace sphagnum {
namespace {

/// A cell with less than this share in its shape gets no particle, and its neighbours take its volume. Rigid
/// solids stay as they are, so nearly any part will do. Fluid would sort itself by size.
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

/// Points to the values of a tree, which is too slow to search for each particle.
template <class Value>
TiledMap<const Value*> directory_of(const std::map<Rim::Site, Value>& values) {
  TiledMap<const Value*> directory;
  for (const auto& [site, value] : values) directory[site] = &value;
  return directory;
}

}  // namespace

SolidRegions::SolidRegions(const Context& context, const std::vector<RegionTree>& trees) {
  for (std::size_t k = 0; k < trees.size(); ++k) {
    const Group& group = *context.groups[k];
    const bool moves = group.kind() == GroupKind::deformable || context.solids().moves(group);
    if (is_solid(group.kind())) solids_.push_back({&group, &trees[k], context.solids().pose(group), moves});
  }
  for (std::size_t axis = 0; axis < context.world.axes(); ++axis) {
    const double period = context.world.period(axis);
    for (std::size_t k = 0, count = images_.size(); period > 0 && k < 2 * count; ++k)
      images_.emplace_back(Vector(images_[k / 2])).at(axis) = k % 2 == 0 ? period : -period;
  }
}

bool SolidRegions::holds(const Solid& solid, const Vector& point) const {
  return std::ranges::any_of(images_, [&](const Vector& shift) {
    return solid.tree->contains(solid.moves ? solid.pose.unmoved(point + shift) : point + shift);
  });
}

bool SolidRegions::contains(const Vector& point) const {
  return std::ranges::any_of(solids_, [&](const Solid& solid) { return holds(solid, point); });
}

bool SolidRegions::displaces(const Group& group, const Vector& point) const {
  if (group.kind() != GroupKind::deformable) return group.kind() == GroupKind::fluid && contains(point);
  if (!is_soil(group)) return false;
  const auto own = std::ranges::find(solids_, &group, &Solid::group);
  return std::ranges::any_of(solids_, [&](const Solid& solid) {
    return (!is_soil(*solid.group) || &solid < &*own) && holds(solid, point);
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

bool SolidRegions::allows_threads() const {
  return std::ranges::all_of(solids_, [](const Solid& solid) { return solid.tree->allows_threads(); });
}

Fitting::Fitting(const Context& context, const Group& group, const SolidRegions& solids)
    : context_(context),
      group_(group),
      solids_(solids),
      is_solid_(group.kind() != GroupKind::fluid),
      moves_particles_(fills_true_shapes(context)) {}

void Fitting::trace(const Rim& rim, std::span<const Vector> points) {
  Volume& volume = volumes_.emplace_back();
  const TiledMap<const CutCell*> cut_cells = directory_of(rim.cells);
  volume.whole_cells = collect_items<Vector>({points.size()}, [&](std::size_t k, std::vector<Vector>& whole) {
    if (rim.cells.empty() || cut_cells.find(rim.site_of(points[k])) == nullptr) whole.push_back(points[k]);
  });
  std::vector<Facet> cut_facets;
  for (const auto& [site, cell] : rim.cells) {
    volume.cut_pieces.insert(volume.cut_pieces.end(), cell.pieces.begin(), cell.pieces.end());
    cut_facets.insert(cut_facets.end(), cell.facets.begin(), cell.facets.end());
  }
  if (rim.is_on_lattice()) {
    add_exposed(rim.sides, true);
    add_exposed(cut_facets, true);
  } else {
    add_exposed(facets_around(context_.world, points), false);
  }
}

void Fitting::add_exposed(std::span<const Facet> facets, bool may_be_covered) {
  const double spacing = *context_.world.spacing;
  const auto is_exposed = [&](const Facet& facet) {
    // The normal of a tiny facet is mostly rounding.
    return facet.radius > 0.05 * spacing &&
           !(may_be_covered && solids_.covers(group_, facet.point + 0.05 * spacing * facet.normal));
  };
  const auto exposed_in = [&](const Slice& slice) {
    const std::span<const Facet> part = facets.subspan(slice.first, slice.end - slice.first);
    std::vector<Facet> exposed;
    exposed.reserve(part.size());
    std::ranges::copy_if(part, std::back_inserter(exposed), is_exposed);
    return exposed;
  };
  std::ranges::move(map_slices({facets.size(), solids_.allows_threads()}, exposed_in),
                    std::back_inserter(facets_));
}

std::vector<Piece> Fitting::pieces() const {
  std::size_t count = 0;
  for (const Volume& volume : volumes_) count += volume.whole_cells.size() + volume.cut_pieces.size();
  std::vector<Piece> all = vector_with_room<Piece>(count);
  for (const Volume& volume : volumes_) {
    for (const Vector& center : volume.whole_cells) all.push_back({center, *context_.world.spacing / 2});
    all.insert(all.end(), volume.cut_pieces.begin(), volume.cut_pieces.end());
  }
  return all;
}

void Fitting::add(Shape::Particles& particles, const Inside& inside, bool is_given, bool allows_threads) {
  std::vector<Vector>& points = particles.positions;
  // Particles that bring fields are not just places on a lattice.
  const bool is_fixed = is_given || !particles.fields.empty();
  const Rim rim(context_.world, group_.ranks, inside, allows_threads,
                is_fixed ? std::span<const Vector>() : points);
  is_cut_ = is_cut_ || !rim.cells.empty();
  if (is_solid_) trace(rim, points);
  if (!moves_particles_) return;
  if (rim.cells.empty()) {
    particle_count_ += points.size();
    return;
  }

  const bool is_rigid = is_solid_ && group_.kind() != GroupKind::deformable;
  const std::map<Rim::Site, Lump> lumps =
      lumps_of(rim, inside, is_rigid ? least_solid_share : least_fluid_share);
  const TiledMap<const Lump*> directory = directory_of(lumps);
  // A particle's index, and the lump that takes its place.
  using Change = std::pair<std::size_t, const Lump*>;
  const auto note_change = [&](std::size_t k, std::vector<Change>& found) {
    if (const Lump* const* lump = directory.find(rim.site_of(points[k]))) found.emplace_back(k, *lump);
  };
  const std::vector<Change> changes = collect_items<Change>({points.size()}, note_change);
  const std::size_t most = points.size() + lumps.size() - std::min(changes.size(), lumps.size());
  std::vector<Vector> fitted = vector_with_room<Vector>(most);
  if (particle_count_ == 0) shares_ = vector_with_room<double>(most);
  shares_.resize(particle_count_, 1);
  const auto keep = [&](const Lump& lump) {
    if (lump.share == 0) return;
    fitted.push_back(lump.centroid);
    shares_.push_back(lump.share);
  };
  auto change = changes.begin();
  for (std::size_t k = 0; k < points.size(); ++k) {
    const bool is_changed = change != changes.end() && change->first == k;
    keep(is_changed ? *change->second : Lump{1, points[k]});
    if (is_changed) ++change;
  }
  // The cells whose centres are outside come last, so that ids are the same on any number of ranks.
  for (const auto& [site, lump] : lumps) {
    if (group_.ranks.index() + 1 == group_.ranks.count() && !inside(rim.center_of(site))) keep(lump);
  }
  particle_count_ = shares_.size();
  points = std::move(fitted);
}

void Fitting::finish(Shape::Particles& particles) {
  const World& world = context_.world;
  const double spacing = *world.spacing;
  if (is_cut_) shares_.resize(particle_count_, 1);
  if (moves_particles_ && is_cut_ && group_.rest_density) {
    std::vector<double>& masses = particles.fields["mass"];
    if (masses.empty()) masses = vector_with_room<double>(shares_.size());
    masses.resize(shares_.size());
    const double cell_volume = std::pow(spacing, world.dimensions);
    // A file may have given some their masses.
    for (std::size_t k = 0; k < masses.size(); ++k) {
      if (masses[k] == 0) masses[k] = shares_[k] * *group_.rest_density * cell_volume;
    }
  }
  if (!is_solid_) return;
  const SurfaceFacets surface(world, concatenated(std::move(facets_)));
  if (is_cut_) {
    context_.internals().true_shapes[&group_] = {
        pieces(), group_.kind() == GroupKind::body ? surface.inner_balls() : std::vector<Vector>{},
        std::move(shares_)};
  }
  if (!moves_particles_ || group_.find(wall_normal_name) == nullptr) return;
  const std::size_t count = particles.positions.size();
  const std::size_t axes = world.axes();
  std::vector<double> normals = large_vector<double>(count * axes);
  std::vector<double> depths = large_vector<double>(count);
  for_each_index({.count = count, .slice_length = 4096}, [&](std::size_t k) {
    const Vector& point = particles.positions[k];
    const std::optional<Facet> facet = surface.nearest(point);
    const Vector normal = facet ? facet->normal : Vector{};
    std::copy_n(normal.begin(), axes, &normals[k * axes]);
    depths[k] = facet ? dot(facet->point - point, normal) : spacing / 2;
  });
  particles.fields[wall_normal_name] = std::move(normals);
  particles.fields[wall_depth_name] = std::move(depths);
}

}  // namespace sphagnum
