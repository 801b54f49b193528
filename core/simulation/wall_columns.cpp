#include "wall_columns.hpp"

#include <algorithm>
#include <cmath>
#include <sphagnum/diagnosis.hpp>
#include <sphagnum/internal/host_vectors.hpp>

namespace sphagnum {
namespace {

/// In spacings. A column this wide holds a particle of any sheet that crosses it, however that is turned.
constexpr double column_width = 1.5;

}  // namespace

WallColumns::WallColumns(const Context& context)
    : context_(context), has_openings_(!open_boundaries_of(context).empty()) {
  const World& world = context.world;
  // The steepest axis that is not periodic.
  for (std::size_t axis = 0; axis < world.axes(); ++axis) {
    const bool is_steeper = std::abs(world.gravity.at(axis)) >= std::abs(world.gravity.at(axis_));
    if (world.period(axis) == 0 && (is_steeper || world.period(axis_) > 0)) axis_ = axis;
  }
  if (world.period(axis_) > 0) return;
  has_gravity_ = world.gravity.at(axis_) != 0;
  sign_ = world.gravity.at(axis_) > 0 ? -1 : 1;
  for (const Group* wall : context.of_kind(GroupKind::wall)) {
    const HostVectors points(wall->position());
    for (std::size_t k = 0; k < points.size(); ++k) {
      const Vector point = points[k];
      take_in({index_of(point), height(point), height(point)});
    }
  }
  if (context.ranks.is_split()) {
    const std::span<const Column> own = columns_.values();
    for (const Column& column : context.ranks.join(std::vector(own.begin(), own.end()))) take_in(column);
  }
  for (const Column& column : columns_.values()) {
    bottom = std::min(bottom, column.bottom);
    top = std::max(top, column.top);
    lowest_top = std::min(lowest_top, column.top);
  }
}

WallColumns::Index WallColumns::index_of(const Vector& point) const {
  const World& world = context_.world;
  Index index{};
  for (std::size_t k = 0; k < 2; ++k) {
    const std::size_t axis = (axis_ + 1 + k) % 3;
    const double period = world.period(axis);
    double place = point.at(axis) / (column_width * *world.spacing);
    if (period > 0) {
      const double turns = point.at(axis) / period;
      place = (turns - std::floor(turns)) * std::floor(period / (column_width * *world.spacing));
    }
    index.at(k) = std::llrint(std::clamp(std::floor(place), -1e18, 1e18));
  }
  return index;
}

void WallColumns::take_in(const Column& column) {
  Column& known = columns_[column.index];
  known.index = column.index;
  known.bottom = std::min(known.bottom, column.bottom);
  known.top = std::max(known.top, column.top);
}

bool WallColumns::holds(const Vector& point) const {
  const Column* column = columns_.find(index_of(point));
  if (column != nullptr && height(point) >= column->bottom) return true;
  if (!has_openings_) return false;
  if (context_.is_opening(point)) return true;
  const double spacing = *context_.world.spacing;
  Vector beneath = point;
  const double highest = std::min(height(point), top);
  for (int row = 0; highest - row * spacing > bottom - spacing; ++row) {
    beneath.at(axis_) = sign_ * (highest - row * spacing);
    if (context_.is_opening(beneath)) return true;
  }
  return false;
}

bool WallColumns::is_on_top(const Vector& point) const {
  const Column* column = columns_.find(index_of(point));
  return column != nullptr && height(point) > column->top && !context_.is_opening(point);
}

}  // namespace sphagnum
