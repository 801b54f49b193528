#include "solid_surface.hpp"

#include <algorithm>

#include <sphagnum/support/vectors.hpp>

namespace sphagnum {

bool SolidSurface::is_had_by(const Context& context, const Group& group) {
  return (group.kind() == GroupKind::wall || group.kind() == GroupKind::body) &&
         std::ranges::any_of(context.region(group).fill,
                             [](const auto& shape) { return shape->surface() != nullptr; });
}

SolidSurface::SolidSurface(Context& context, const Group& group, const Location& where, Encoding encoding)
    : context_(context),
      group_(group),
      encoding_(encoding),
      series_(context.output, group.name() + "_surface", "vtp", where) {
  for (const auto& shape : context.region(group).fill) {
    if (shape->surface() != nullptr) parts_.push_back(shape->surface());
  }
}

void SolidSurface::take() {
  pose_ = context_.solids().pose(group_);
  file_ = series_.next_file(digest_of(std::as_bytes(std::span(pose_->center)),
                                      digest_of(std::as_bytes(std::span(pose_->rotation)))));
}

void SolidSurface::write(double time) {
  if (file_) {
    const World& world = context_.world;
    // Like its particles, a solid that leaves a periodic range comes in at the other end.
    Vector shift = world.origin;
    for (std::size_t axis = 0; axis < world.axes(); ++axis) {
      if (const double period = world.period(axis); period > 0)
        shift[axis] += period * std::floor((pose_->center[axis] - world.periodic.min[axis]) / period);
    }
    Facets facets;
    for (const Shape::Surface* part : parts_) {
      const auto first = static_cast<std::uint32_t>(facets.points.size());
      for (const Vector& vertex : part->vertices) facets.points.push_back(pose_->moved(vertex) - shift);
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
  for (const Shape::Surface* part : parts_)
    sum += facet_file_bytes(static_cast<double>(part->vertices.size()),
                            static_cast<double>(part->triangles.size()), encoding_);
  return context_.solids().moves(group_) ? sum : 0;
}

}  // namespace sphagnum
