#include "solid_surface.hpp"

#include <algorithm>

#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/support/vectors.hpp>

namespace sphagnum {

bool SolidSurface::is_had_by(const Context& context, const Group& group) {
  return is_solid(group.kind()) && !is_soil(group) &&
         std::ranges::any_of(context.region(group).fill,
                             [](const auto& shape) { return shape->surface() != nullptr; });
}

SolidSurface::SolidSurface(Context& context, const Group& group, const Location& where, Encoding encoding)
    : context_(context),
      group_(group),
      encoding_(encoding),
      series_(context.output, group.name() + "_surface", "vtp", where) {
  const auto& shapes = context.region(group).fill;
  // A group of many bodies has one shape for each.
  for (std::size_t k = 0; k < shapes.size(); ++k) {
    if (shapes[k]->surface() != nullptr)
      parts_.emplace_back(shapes[k]->surface(), context.solids().holds_many(group) ? k : 0);
  }
}

MaterialPoints SolidSurface::vertices_of(const Context& context, const Group& elastic) {
  std::vector<Vector> vertices;
  for (const auto& shape : context.region(elastic).fill) {
    if (shape->surface() != nullptr)
      std::ranges::copy(shape->surface()->vertices, std::back_inserter(vertices));
  }
  return {context.world, elastic, std::move(vertices)};
}

void SolidSurface::take(std::vector<Vector> deformed) {
  deformed_ = std::move(deformed);
  poses_ = context_.solids().poses(group_);
  std::uint64_t digest = deformed_.empty() ? 0 : digest_of(std::as_bytes(std::span(deformed_)), 0);
  for (const Pose& pose : poses_)
    digest = digest_of(std::as_bytes(std::span(pose.center)),
                       digest_of(std::as_bytes(std::span(pose.rotation)), digest));
  file_ = series_.next_file(digest);
}

void SolidSurface::write(double time) {
  if (file_) {
    const World& world = context_.world;
    Facets facets;
    for (const auto& [part, body] : parts_) {
      const Pose& pose = poses_[body];
      // Like its particles, a solid that leaves a periodic range comes in at the other end.
      Vector shift = world.origin;
      for (std::size_t axis = 0; axis < world.axes(); ++axis) {
        if (const double period = world.period(axis); period > 0)
          shift[axis] += period * std::floor((pose.center[axis] - world.periodic.min[axis]) / period);
      }
      const auto first = static_cast<std::uint32_t>(facets.points.size());
      for (const Vector& vertex : part->vertices)
        facets.points.push_back((deformed_.empty() ? pose.moved(vertex) : deformed_[facets.points.size()]) -
                                shift);
      for (const auto& triangle : part->triangles) {
        for (const std::uint32_t corner : triangle) facets.corners.push_back(first + corner);
      }
    }
    write_facets(*file_, facets, world.origin, encoding_);
  }
  series_.list(time);
}

double SolidSurface::bytes() const {
  double sum = 0;
  for (const auto& [part, body] : parts_)
    sum += facet_file_bytes(static_cast<double>(part->vertices.size()),
                            static_cast<double>(part->triangles.size()), encoding_);
  return context_.solids().moves(group_) || is_elastic(group_) ? sum : 0;
}

}  // namespace sphagnum
