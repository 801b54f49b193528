#include <sphagnum/support/lattice.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/large_vector.hpp>
#include <sphagnum/internal/limits.hpp>

namespace sphagnum {

Lattice::Lattice(const World& world, const Location& where)
    : axes(world.axes()), spacing(world.spacing.value_or(0)), filled_box_(world.filled_box) {
  if (!world.spacing)
    throw InputError(where, "this shape needs the scene's 'spacing', the distance between particles");
}

Lattice Lattice::around(const Box& box) const {
  Lattice result = *this;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    result.first.at(axis) = std::floor((box.min.at(axis) - corner.at(axis)) / spacing);
    result.last.at(axis) = std::ceil((box.max.at(axis) - corner.at(axis)) / spacing);
  }
  return result.trimmed();
}

Lattice Lattice::trimmed() const {
  Lattice result = *this;
  for (std::size_t axis = 0; filled_box_ && axis < axes; ++axis) {
    const auto row = [&](double place) {
      return std::clamp(std::round((place - corner.at(axis)) / spacing), first.at(axis), last.at(axis));
    };
    result.first.at(axis) = row(filled_box_->min.at(axis));
    result.last.at(axis) = row(filled_box_->max.at(axis));
  }
  result.filled_box_.reset();
  return result;
}

double Lattice::count() const { return (last[0] - first[0]) * (last[1] - first[1]) * (last[2] - first[2]); }

Box Lattice::box() const {
  Box result;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    result.min.at(axis) = corner.at(axis) + first.at(axis) * spacing;
    result.max.at(axis) = corner.at(axis) + last.at(axis) * spacing;
  }
  return result;
}

bool Lattice::holds(const Vector& point) const {
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const double row = (point.at(axis) - corner.at(axis)) / spacing;
    if (row < first.at(axis) || row > last.at(axis)) return false;
  }
  return true;
}

std::vector<Vector> Lattice::points(const std::function<bool(const Vector&)>& is_wanted, const Ranks& ranks,
                                    const Lattice* hole) const {
  if (filled_box_) return trimmed().points(is_wanted, ranks, hole);
  if (count() == 0) return {};
  const auto rows = [&](std::size_t axis) {
    return static_cast<std::int64_t>(last.at(axis) - first.at(axis));
  };
  const auto place = [&](std::size_t axis, std::int64_t row) {
    return axis < axes ? corner.at(axis) + (first.at(axis) + static_cast<double>(row) + 0.5) * spacing : 0;
  };
  const auto start_of = [&](std::size_t rank) {
    return static_cast<std::int64_t>(
        start_of_part(static_cast<std::size_t>(rows(1) * rows(2)), rank, ranks.count()));
  };
  // The points are first noted as runs along x, so that their number is known before they are stored.
  struct Run {
    double y;
    double z;
    std::int64_t first_x;
    std::int64_t end_x;
  };
  std::vector<Run> runs;
  std::size_t total = 0;
  const std::int64_t line_length = rows(0);
  for (std::int64_t line = start_of(ranks.index()), end = start_of(ranks.index() + 1); line < end; ++line) {
    Vector point{0, place(1, line % rows(1)), place(2, line / rows(1))};
    const std::size_t earlier_runs = runs.size();
    for (std::int64_t x = 0; x < line_length; ++x) {
      point[0] = place(0, x);
      if (hole != nullptr && hole->holds(point)) {
        x = static_cast<std::int64_t>(hole->last[0] - first[0]) - 1;
      } else if (is_wanted(point)) {
        if (runs.size() == earlier_runs || runs.back().end_x != x) runs.push_back({point[1], point[2], x, x});
        ++runs.back().end_x;
        ++total;
      }
    }
  }
  std::vector<Vector> result = vector_with_room<Vector>(total);
  for (const Run& run : runs) {
    for (std::int64_t x = run.first_x; x < run.end_x; ++x) result.push_back({place(0, x), run.y, run.z});
  }
  return result;
}

std::vector<Vector> fill_within_bounds(const World& world, const Location& where, const BoundedShape& shape,
                                       const Ranks& ranks) {
  const Lattice sites = Lattice(world, where).around(shape.bounds());
  // A thin, slanted shape has few particles, but its box is searched.
  if (!(sites.count() <= limits::lattice_sites)) {
    throw InputError(where,
                     fmt::format("the box around this shape has {:.3g} places for particles, and may have "
                                 "{:g}; check the units, or split the shape",
                                 sites.count(), limits::lattice_sites));
  }
  return sites.points([&](const Vector& point) { return shape.contains(point); }, ranks);
}

}  // namespace sphagnum
