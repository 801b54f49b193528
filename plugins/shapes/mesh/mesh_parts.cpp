#include "mesh_parts.hpp"

#include <map>
#include <sphagnum/internal/concurrent_shape.hpp>
#include <sphagnum/support/lattice.hpp>

namespace sphagnum::mesh {
namespace {

class MeshPart : public LatticeShape, public ConcurrentShape {
 public:
  MeshPart(const World& world, Surface surface, const Vector& nudge, Location where)
      : world_(world),
        where_(std::move(where)),
        nudge_(nudge),
        surface_(std::move(surface)),
        tree_(surface_),
        interior_(surface_, Topology(surface_, world.axes()), tree_) {}

  double estimated_count() const override { return Lattice(world_, where_).around(bounds()).count() / 2; }
  std::vector<Vector> fill_part(const Ranks& ranks) const override {
    return fill_within_bounds(world_, where_, *this, ranks);
  }
  bool contains(const Vector& point) const override { return interior_.contains(point + nudge_); }
  Box bounds() const override { return tree_.bounds(); }
  const Surface* surface() const override { return world_.dimensions == 3 ? &surface_ : nullptr; }

 private:
  const World& world_;
  Location where_;
  Vector nudge_;
  Surface surface_;
  TriangleTree tree_;
  Interior interior_;
};

}  // namespace

std::vector<std::unique_ptr<Shape>> separate_parts(const World& world, const Surface& surface,
                                                   const Interior& interior, const Vector& nudge,
                                                   const Location& where) {
  struct Gathered {
    Surface surface;
    /// From the whole's vertices to its own.
    std::map<std::uint32_t, std::uint32_t> vertices;
  };
  std::map<std::uint32_t, Gathered> solids;
  for (std::size_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
    auto& [own, vertices] = solids[interior.solid_of(triangle)];
    for (std::uint32_t& corner : own.triangles.emplace_back(surface.triangles[triangle])) {
      const auto [entry, is_new] = vertices.try_emplace(corner, own.vertices.size());
      if (is_new) own.vertices.push_back(surface.vertices[corner]);
      corner = entry->second;
    }
  }
  std::vector<std::unique_ptr<Shape>> parts;
  for (auto& [number, solid] : solids) {
    if (solids.size() > 1)
      parts.push_back(std::make_unique<MeshPart>(world, std::move(solid.surface), nudge, where));
  }
  return parts;
}

}  // namespace sphagnum::mesh
