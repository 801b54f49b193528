// The particles are smoothed into the shares of fluid and of solid at the nodes of a sparse grid. The surface
// is where there is as much fluid as air, which keeps it level right up to a wall. Marching cubes traces it.
#include "free_surface.hpp"

#include <vtkMarchingCubesTriangleCases.h>
#include <vtkMarchingSquaresLineCases.h>

#include <algorithm>
#include <map>
#include <numbers>
#include <utility>

#include <sphagnum/support/cell_map.hpp>
#include <sphagnum/support/vectors.hpp>

namespace sphagnum {
namespace {

/// Of the kernel (1 - r^2 / R^2)^3, in spacings.
constexpr double smoothing_reach = 2.4;
/// Spray is made to count for this share where it is, so that drops and thin sheets show.
constexpr double least_share = 0.62;
/// How far from a facet it is asked whether there is open air, in spacings.
constexpr double look_ahead = 1.5;

using NodeIndex = CellIndex<3>;

struct Shares {
  float fluid = 0;
  float solid = 0;

  /// Fluid less air.
  double level() const { return 2.0 * fluid + std::min(solid, 1.0F) - 1; }
};

/// In VTK's order. A square has the first four.
constexpr std::array<NodeIndex, 8> cube_corners{
    {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}}};
constexpr std::array<std::array<std::size_t, 2>, 12> cube_edges{
    {{0, 1}, {1, 2}, {3, 2}, {0, 3}, {4, 5}, {5, 6}, {7, 6}, {4, 7}, {0, 4}, {1, 5}, {3, 7}, {2, 6}}};
using Cube = std::array<Shares, 8>;

/// Nodes in blocks of four along each axis, which exist only near fluid. Places are in cells, with the nodes
/// at whole numbers.
class ShareGrid {
 public:
  ShareGrid(const World& world, double cell) : world_(world), corners_(std::size_t{1} << world.axes()) {
    for (std::size_t axis = 0; axis < world.axes(); ++axis) {
      const double period = world.period(axis);
      counts_[axis] = std::ceil(period / cell - 1e-6);
      cell_[axis] = period > 0 ? period / counts_[axis] : cell;
      // Half a cell off, so that the faces of boxes pass between the nodes.
      corner_[axis] = period > 0 ? world.periodic.min[axis] - world.origin[axis]
                                 : cell / 2 - std::fmod(world.origin[axis], cell);
      reach_[axis] = smoothing_reach * *world.spacing / cell_[axis];
    }
    unit_weight_ = (world.dimensions == 2 ? 4 : 315.0 / 64) / std::numbers::pi /
                   std::pow(smoothing_reach, world.dimensions);
  }

  std::size_t corners() const { return corners_; }
  Vector local(const Vector& point) const {
    Vector place{};
    for (std::size_t axis = 0; axis < world_.axes(); ++axis)
      place[axis] = std::clamp((point[axis] - corner_[axis]) / cell_[axis], -1e15, 1e15);
    return place;
  }
  Vector point(const Vector& place) const {
    return corner_ + Vector{place[0] * cell_[0], place[1] * cell_[1], place[2] * cell_[2]};
  }

  /// Adds so many particles' volume at a place, and at its periodic images.
  void add(const Vector& place, float Shares::* share, double particles, std::size_t axis = 0) {
    if (axis == world_.axes()) return spread(place, share, particles * unit_weight_);
    add(place, share, particles, axis + 1);
    for (const double turn : {-counts_.at(axis), counts_.at(axis)}) {
      Vector image = place;
      image.at(axis) += turn;
      if (turn != 0 && image.at(axis) > -reach_.at(axis) &&
          image.at(axis) < counts_.at(axis) + reach_.at(axis))
        add(image, share, particles, axis + 1);
    }
  }

  /// So many spacings from a place, in a direction.
  Vector moved(const Vector& place, double spacings, const Vector& direction) const {
    return place + spacings * reach_[0] / smoothing_reach / length(direction) * direction;
  }

  Shares shares_at(const Vector& place) const {
    const NodeIndex first{std::llrint(std::floor(place[0])), std::llrint(std::floor(place[1])),
                          std::llrint(std::floor(place[2]))};
    const Cube cube = cube_at(first);
    double fluid = 0;
    double solid = 0;
    for (std::size_t k = 0; k < corners_; ++k) {
      double weight = 1;
      for (std::size_t axis = 0; axis < world_.axes(); ++axis)
        weight *= 1 - std::abs(place[axis] - static_cast<double>(first[axis] + cube_corners[k][axis]));
      fluid += weight * cube[k].fluid;
      solid += weight * cube[k].solid;
    }
    return {static_cast<float>(fluid), static_cast<float>(solid)};
  }

  /// In an order that does not depend on the hash table.
  template <class Visit>
  void for_each_cube(const Visit& visit) const {
    std::vector<NodeIndex> keys;
    keys.reserve(blocks_.size());
    for (const auto& entry : blocks_) keys.push_back(entry.first);
    std::ranges::sort(keys);
    for (const NodeIndex& key : keys) {
      for (std::int64_t k = 0; k < (world_.dimensions == 2 ? 16 : 64); ++k) {
        const NodeIndex first{4 * key[0] + k % 4, 4 * key[1] + k / 4 % 4, 4 * key[2] + k / 16};
        bool is_image = false;
        for (std::size_t axis = 0; axis < 3; ++axis)
          is_image |=
              counts_[axis] > 0 && (first[axis] < 0 || static_cast<double>(first[axis]) >= counts_[axis]);
        if (!is_image) visit(first, cube_at(first));
      }
    }
  }

 private:
  using Block = std::array<Shares, 64>;

  static std::size_t slot(std::int64_t x, std::int64_t y, std::int64_t z) {
    return static_cast<std::size_t>((x & 3) + 4 * (y & 3) + 16 * (z & 3));
  }

  Cube cube_at(const NodeIndex& first) const {
    Cube cube{};
    std::optional<NodeIndex> last_key;
    auto block = blocks_.end();
    for (std::size_t k = 0; k < corners_; ++k) {
      const auto& [x, y, z] = cube_corners[k];
      const NodeIndex key{(first[0] + x) >> 2, (first[1] + y) >> 2, (first[2] + z) >> 2};
      if (std::exchange(last_key, key) != key) block = blocks_.find(key);
      if (block != blocks_.end()) cube[k] = block->second[slot(first[0] + x, first[1] + y, first[2] + z)];
    }
    return cube;
  }

  void spread(const Vector& place, float Shares::* share, double weight) {
    NodeIndex low{};
    NodeIndex high{};
    Vector scale{};
    for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
      // One more below, so that every cube with fluid at a corner starts in a block.
      low[axis] = std::llrint(std::floor(place[axis] - reach_[axis]));
      high[axis] = std::llrint(std::floor(place[axis] + reach_[axis]));
      scale[axis] = 1 / reach_[axis];
    }
    const auto squared = [&](std::size_t axis, std::int64_t node) {
      const double offset = (static_cast<double>(node) - place[axis]) * scale[axis];
      return offset * offset;
    };
    for (NodeIndex key{0, 0, low[2] >> 2}; key[2] <= high[2] >> 2; ++key[2]) {
      for (key[1] = low[1] >> 2; key[1] <= high[1] >> 2; ++key[1]) {
        for (key[0] = low[0] >> 2; key[0] <= high[0] >> 2; ++key[0]) {
          const auto block = share == &Shares::fluid ? blocks_.try_emplace(key).first : blocks_.find(key);
          if (block == blocks_.end()) continue;
          for (auto z = std::max(low[2], 4 * key[2]); z <= std::min(high[2], 4 * key[2] + 3); ++z) {
            for (auto y = std::max(low[1], 4 * key[1]); y <= std::min(high[1], 4 * key[1] + 3); ++y) {
              const double room = 1 - squared(1, y) - squared(2, z);
              for (auto x = 4 * key[0]; room > 0 && x < 4 * key[0] + 4; ++x) {
                const double rest = std::max(room - squared(0, x), 0.0);
                block->second[slot(x, y, z)].*share += static_cast<float>(weight * rest * rest * rest);
              }
            }
          }
        }
      }
    }
  }

  const World& world_;
  std::size_t corners_;
  Vector cell_{};
  Vector corner_{};
  Vector reach_{};
  /// The cells in a period, or zero.
  Vector counts_{};
  double unit_weight_;
  CellMap<Block> blocks_;
};

class Tracer {
 public:
  Tracer(const ShareGrid& grid, std::size_t axes) : grid_(grid), facets_{.width = axes} {}

  void trace(const NodeIndex& first, const Cube& cube) {
    std::size_t pattern = 0;
    for (std::size_t k = 0; k < grid_.corners(); ++k) pattern |= cube[k].level() >= 0 ? 1U << k : 0;
    const int* edges = facets_.width == 2 ? vtkMarchingSquaresLineCases::GetCases()[pattern].edges
                                          : vtkMarchingCubesTriangleCases::GetCases()[pattern].edges;
    if (*edges < 0 || is_against_solid(first, cube)) return;
    for (; *edges >= 0; edges += facets_.width) {
      std::array<std::uint32_t, 3> facet{};
      for (std::size_t k = 0; k < facets_.width; ++k)
        facet[k] = vertex_on(first, cube, cube_edges[static_cast<std::size_t>(edges[k])]);
      add_clipped(std::span(facet).first(facets_.width));
    }
  }

  /// Without the vertices that were clipped away.
  Facets result() && {
    std::vector<std::optional<std::uint32_t>> numbers(places_.size());
    for (std::uint32_t& corner : facets_.corners) {
      if (!numbers[corner]) {
        numbers[corner] = static_cast<std::uint32_t>(facets_.points.size());
        facets_.points.push_back(grid_.point(places_[corner]));
      }
      corner = *numbers[corner];
    }
    return std::move(facets_);
  }

 private:
  /// Whether the surface here only looks at a wall across the slit that a boundary's particles keep.
  bool is_against_solid(const NodeIndex& first, const Cube& cube) const {
    Vector to_air{};
    Vector to_solid{};
    Shares most;
    for (std::size_t k = 0; k < grid_.corners(); ++k) {
      most = {std::max(most.fluid, cube[k].fluid), std::max(most.solid, cube[k].solid)};
      for (std::size_t axis = 0; axis < facets_.width; ++axis) {
        const double side = cube_corners[k][axis] == 0 ? -1 : 1;
        to_air[axis] -= side * cube[k].level();
        to_solid[axis] += side * cube[k].solid;
      }
    }
    if (most.fluid < 0.1) return true;
    if (most.solid < 0.1 || dot(to_air, to_solid) <= 0) return false;
    if (dot(to_air, to_solid) > 0.8 * length(to_air) * length(to_solid)) return true;
    // In a corner, or under an overhang: a free surface has open air on the side away from the solid.
    Vector center{};
    for (std::size_t axis = 0; axis < facets_.width; ++axis)
      center[axis] = static_cast<double>(first[axis]) + 0.5;
    const Vector away = length(to_solid) * to_air - length(to_air) * to_solid;
    const Shares beyond = grid_.shares_at(grid_.moved(center, look_ahead, away));
    return beyond.fluid + beyond.solid > 0.6;
  }

  std::uint32_t add_vertex(const Vector& place, double solid) {
    places_.push_back(place);
    depths_.push_back(solid - 0.5);
    return static_cast<std::uint32_t>(places_.size() - 1);
  }

  std::uint32_t vertex_on(const NodeIndex& first, const Cube& cube, const std::array<std::size_t, 2>& edge) {
    const auto [from, to] = edge;
    const double share = cube[from].level() / (cube[from].level() - cube[to].level());
    NodeIndex twice_middle{};
    Vector place{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::int64_t start = first[axis] + cube_corners[from][axis];
      const std::int64_t end = first[axis] + cube_corners[to][axis];
      twice_middle[axis] = start + end;
      place[axis] = std::lerp(static_cast<double>(start), static_cast<double>(end), share);
    }
    const auto [entry, is_new] = on_edges_.try_emplace(twice_middle);
    if (is_new) entry->second = add_vertex(place, std::lerp(cube[from].solid, cube[to].solid, share));
    return entry->second;
  }

  /// Keeps the part of a facet that is outside the solids.
  void add_clipped(std::span<const std::uint32_t> facet) {
    kept_.clear();
    for (std::size_t k = 0; k < facet.size(); ++k) {
      if (depths_[facet[k]] < 0) kept_.push_back(facet[k]);
      // In the order of their places, so that two ranks clip an edge that they share at the very same point.
      const auto [from, to] =
          std::ranges::minmax(facet[k], facet[(k + 1) % facet.size()], {},
                              [&](std::uint32_t vertex) { return std::pair(places_[vertex], vertex); });
      if ((depths_[from] < 0) == (depths_[to] < 0) || (facet.size() == 2 && k == 1)) continue;
      const auto [entry, is_new] = on_solids_.try_emplace({from, to});
      const double share = depths_[from] / (depths_[from] - depths_[to]);
      if (is_new) entry->second = add_vertex(places_[from] + share * (places_[to] - places_[from]), 0.5);
      kept_.push_back(entry->second);
    }
    for (std::size_t last = facet.size() - 1; last < kept_.size(); ++last) {
      facets_.corners.push_back(kept_[0]);
      for (std::size_t k = last + 2 - facet.size(); k <= last; ++k) facets_.corners.push_back(kept_[k]);
    }
  }

  const ShareGrid& grid_;
  Facets facets_;
  /// For each vertex, its place, and how much more than half is solid there.
  std::vector<Vector> places_;
  std::vector<double> depths_;
  /// The vertex on each edge of the grid, by twice the place of the edge's middle.
  CellMap<std::uint32_t> on_edges_;
  std::map<std::array<std::uint32_t, 2>, std::uint32_t> on_solids_;
  std::vector<std::uint32_t> kept_;
};

}  // namespace

Facets free_surface(const World& world, double cell, std::span<const Vector> fluid,
                    std::span<const Vector> solids, const Territory& territory) {
  ShareGrid grid(world, cell);
  for (const Vector& point : fluid) grid.add(grid.local(point), &Shares::fluid, 1);
  for (const Vector& point : solids) grid.add(grid.local(point), &Shares::solid, 1);
  std::vector<std::pair<Vector, double>> spray;
  for (const Vector& point : fluid) {
    const Shares shares = grid.shares_at(grid.local(point));
    const double share = shares.fluid / std::max(1.0 - shares.solid, 0.25);
    if (share > 0 && share < least_share) spray.emplace_back(grid.local(point), least_share / share - 1);
  }
  for (const auto& [place, more] : spray) grid.add(place, &Shares::fluid, more);
  Tracer tracer(grid, world.axes());
  grid.for_each_cube([&](const NodeIndex& first, const Cube& cube) {
    const Vector corner{static_cast<double>(first[0]), static_cast<double>(first[1]),
                        static_cast<double>(first[2])};
    if (territory.holds(grid.point(corner))) tracer.trace(first, cube);
  });
  return std::move(tracer).result();
}

double extent_of_surface(const World& world, double cell) { return smoothing_reach * *world.spacing + cell; }

/// A cell looks ahead to another. Spray reaches that, and is told by the fluid around it. Solids count only
/// in the blocks that fluid reaches.
double influence_on_surface(const World& world, double cell) {
  return (2 * look_ahead + 2 * smoothing_reach) * *world.spacing + 7 * cell;
}

}  // namespace sphagnum
