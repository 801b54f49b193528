#include <algorithm>
#include <cmath>
#include <sphagnum/internal/slices.hpp>
#include <sphagnum/support/point_grid.hpp>

namespace sphagnum {

void PointGrid::add(std::span<const Vector> points) {
  if (periodic_.min != periodic_.max) {
    for (const Vector& point : points) add_with_images(point, 0);
    return;
  }
  // Points in a row mostly share a cell, so each such run is added as a whole.
  struct Run {
    CellIndex<> cell;
    std::size_t first;
    std::size_t end;
  };
  const auto extend_runs = [&](std::size_t k, std::vector<Run>& runs) {
    const CellIndex<> cell = cell_of(points[k]);
    if (runs.empty() || runs.back().cell != cell) runs.push_back({cell, k, k});
    ++runs.back().end;
  };
  for (const Run& run : collect_items<Run>({points.size()}, extend_runs)) {
    const std::span<const Vector> more = points.subspan(run.first, run.end - run.first);
    std::vector<Vector>& known = cells_[run.cell];
    known.insert(known.end(), more.begin(), more.end());
  }
}

bool PointGrid::has_point_near(const Vector& place) const {
  return any_near(place, [](const Vector&) { return true; });
}

CellIndex<> PointGrid::cell_of(const Vector& point, double shift) const {
  // Points too far away for an integer share the outermost cells.
  constexpr double last_cell = 1e18;
  CellIndex<> cell{};
  for (std::size_t axis = 0; axis < axes_; ++axis) {
    const double number = std::floor((point[axis] + shift) / cell_width_);
    cell[axis] = static_cast<std::int64_t>(std::clamp(number, -last_cell, last_cell));
  }
  return cell;
}

void PointGrid::add_with_images(const Vector& point, std::size_t axis) {
  while (axis < axes_ && periodic_.max[axis] == periodic_.min[axis]) ++axis;
  if (axis == axes_) {
    cells_[cell_of(point)].push_back(point);
    return;
  }
  const auto add_shifted = [&](double shift) {
    Vector image = point;
    image[axis] += shift;
    add_with_images(image, axis + 1);
  };
  const double period = periodic_.max[axis] - periodic_.min[axis];
  const double from_start = point[axis] - periodic_.min[axis];
  add_with_images(point, axis + 1);
  if (from_start <= reach_) add_shifted(period);
  if (from_start >= period - reach_) add_shifted(-period);
}

}  // namespace sphagnum
