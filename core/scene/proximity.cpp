#include "proximity.hpp"

#include <algorithm>
#include <cmath>

namespace sphagnum {

std::size_t Proximity::CellHash::operator()(const Cell& cell) const {
  std::size_t hash = 0;
  for (const std::int64_t index : cell) hash = hash * 1'000'003 + static_cast<std::size_t>(index);
  return hash;
}

// With cells much wider than the distance, most questions look into only one or two.
Proximity::Cell Proximity::cell_of(const Vector& point, double offset) const {
  Cell cell{};
  for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
    cell.at(axis) = static_cast<std::int64_t>(
        std::clamp(std::floor((point.at(axis) + offset) / (6 * distance_)), -1e18, 1e18));
  }
  return cell;
}

void Proximity::add_with_images(Vector point, std::size_t axis) {
  if (axis == world_.axes()) {
    cells_[cell_of(point, 0)].push_back(point);
    return;
  }
  add_with_images(point, axis + 1);
  const double period = world_.period(axis);
  const double place = point.at(axis) - world_.periodic.min.at(axis);
  if (period == 0 || (place > distance_ && place < period - distance_)) return;
  point.at(axis) += place < period / 2 ? period : -period;
  add_with_images(point, axis + 1);
}

void Proximity::add(const std::vector<Vector>& points) {
  for (const Vector& point : points) add_with_images(point, 0);
}

bool Proximity::is_near(const Vector& point) const {
  if (cells_.empty()) return false;
  const auto is_within = [&](const Vector& other) {
    const Vector gap{other[0] - point[0], other[1] - point[1], other[2] - point[2]};
    return gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2] < distance_ * distance_;
  };
  const Cell low = cell_of(point, -distance_);
  const Cell high = cell_of(point, distance_);
  for (Cell cell = low; cell[2] <= high[2]; ++cell[2]) {
    for (cell[1] = low[1]; cell[1] <= high[1]; ++cell[1]) {
      for (cell[0] = low[0]; cell[0] <= high[0]; ++cell[0]) {
        const auto found = cells_.find(cell);
        if (found != cells_.end() && std::ranges::any_of(found->second, is_within)) return true;
      }
    }
  }
  return false;
}

}  // namespace sphagnum
