// Space is cut into upright columns of one spacing, and each column into the shafts between its walls. A
// flood from shaft to shaft, lowest sill first, then costs in proportion to the ground's area, not to the
// volume.
#include <sphagnum/support/basins.hpp>

#include <algorithm>
#include <queue>
#include <utility>

#include <sphagnum/internal/host_vectors.hpp>
#include <sphagnum/internal/slices.hpp>
#include <sphagnum/internal/tiled_map.hpp>
#include <sphagnum/support/vectors.hpp>

namespace sphagnum {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();
/// A particle blocks the cells whose centres are within this many spacings along each axis. So walls on
/// different lattices meet, and a missing row is still a gap.
constexpr double blocking_reach = 0.75;

using ColumnIndex = CellIndex<2>;

/// The free cells of a column, from `floor` to before `roof`.
struct Shaft {
  ColumnIndex column;
  double floor = -endless;
  double roof = endless;
  const Group* fluid = nullptr;
  double particles = 0;
  double fluid_top = -endless;
  bool is_flooded = false;

  /// Where its own fluid would reach if it fell to the floor.
  double level() const { return floor == -endless ? fluid_top : std::min(fluid_top, floor + particles); }
};

class Basins {
 public:
  Basins(const Context& context, std::span<const std::vector<Vector>> solids)
      : context_(context), world_(context.world), spacing_(*world_.spacing) {
    choose_axes();
    for (const std::vector<Vector>& solid : solids) {
      for (const Vector& point : solid) block(local(point));
    }
    const std::span<Column> columns = columns_.values();
    for_each_index({.count = columns.size(), .slice_length = 4096},
                   [&](std::size_t k) { make_shafts(columns[k]); });
  }

  Survey survey(const Groups& fluids) {
    if (world_.period(axes_[2]) > 0) return {};
    const std::vector<Shaft*> sources = pour(fluids);
    for (Shaft* source : sources) {
      if (!source->is_flooded) flood(*source);
    }
    // Without walls around it, the fluid was never meant to be held.
    for (std::size_t k = 0; k < 3; ++k) {
      if (axes_[k] >= world_.axes() || counts_[k] > 0 || (k == 2 && has_gravity_)) continue;
      if (wet_.min[k] < walls_.min[k] - 1 || (k < 2 && wet_.max[k] > walls_.max[k] + 1)) result_.leak.reset();
    }
    if (walls_.is_empty()) result_.leak.reset();
    if (!has_gravity_) result_.height = 0;
    return result_;
  }

  std::optional<Room> room_around(const Vector& point) {
    if (world_.period(axes_[2]) > 0) return {};
    pour(context_.of_kind(GroupKind::fluid));
    const Vector start = local(point);
    Shaft& source =
        shaft_at({std::llrint(std::floor(start[0])), std::llrint(std::floor(start[1]))}, start[2]);
    std::vector<Passage> basin;
    std::priority_queue<Passage> front;
    std::size_t order = 0;
    front.push({height(source, source.floor), false, order, &source, source.floor});
    Room room;
    double rim = endless;
    while (!front.empty() && room.is_closed) {
      const Passage passage = front.top();
      front.pop();
      if (std::exchange(passage.shaft->is_flooded, true)) continue;
      if (passage.shaft->floor == -endless) {
        room.is_closed = false;
        rim = passage.sill;
        continue;
      }
      basin.push_back(passage);
      for_each_exit(*passage.shaft, [&](Shaft& next, double cell) {
        front.push({std::max(height(next, cell), passage.sill), false, ++order, &next, cell});
      });
    }
    for (const Passage& passage : basin) {
      // Such a shaft lies beyond the rim.
      if (passage.sill >= rim) continue;
      const Shaft* shaft = passage.shaft;
      room.capacity += std::clamp(rim - height(*shaft, shaft->floor), 0.0, shaft->roof - shaft->floor);
      room.taken += shaft->particles;
    }
    if (room.capacity < 1 || (!room.is_closed && !has_gravity_)) return {};
    return room;
  }

 private:
  /// A way from one shaft into the next.
  struct Passage {
    /// The highest sill on the way here, and whether that one has a wall above it.
    double sill;
    bool is_hole;
    /// The nearer go first, among equals.
    std::size_t order;
    Shaft* shaft;
    double cell;

    bool operator<(const Passage& other) const {
      return std::tie(other.sill, other.order) < std::tie(sill, order);
    }
  };
  struct Column {
    ColumnIndex index{};
    /// Ranges of blocked cells, until the shafts are made from them.
    std::vector<std::array<double, 2>> walls;
    std::vector<Shaft> shafts;
  };

  /// Columns stand along the steepest axis that is not periodic.
  void choose_axes() {
    for (std::size_t axis = 0; axis < world_.axes(); ++axis)
      up_[axis] = world_.period(axis) > 0 ? 0 : -world_.gravity[axis];
    has_gravity_ = up_ != Vector{};
    std::size_t upright = 0;
    for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
      if (world_.period(axis) == 0 && std::abs(up_[axis]) >= std::abs(up_[upright])) upright = axis;
    }
    if (!has_gravity_) up_[upright] = 1;
    up_ = 1 / length(up_) * up_;
    axes_ = {(upright + 1) % 3, (upright + 2) % 3, upright};
    for (std::size_t k = 0; k < 3; ++k) {
      const double period = world_.period(axes_[k]);
      counts_[k] = std::llround(period / spacing_);
      cell_[k] = counts_[k] > 0 ? period / static_cast<double>(counts_[k]) : spacing_;
      corner_[k] = (period > 0 ? world_.periodic.min[axes_[k]] : 0) - world_.origin[axes_[k]];
      if (axes_[k] >= world_.axes()) corner_[k] = -spacing_ / 2;
    }
    cell_[2] = std::copysign(cell_[2], up_[upright]);
  }

  /// In cells, with the upright axis last.
  Vector local(const Vector& point) const {
    Vector result{};
    for (std::size_t k = 0; k < 3; ++k) result[k] = (point[axes_[k]] - corner_[k]) / cell_[k];
    return result;
  }
  Vector place(const ColumnIndex& column, double level) const {
    const Vector cells{static_cast<double>(column[0]) + 0.5, static_cast<double>(column[1]) + 0.5, level};
    Vector point{};
    for (std::size_t k = 0; k < 3; ++k) point[axes_[k]] = corner_[k] + cell_[k] * cells[k];
    return point;
  }
  /// In spacings.
  double height(const Shaft& shaft, double level) const {
    return std::isinf(level) ? level : dot(up_, place(shaft.column, level)) / spacing_;
  }
  ColumnIndex wrapped(ColumnIndex index) const {
    for (std::size_t k = 0; k < 2; ++k) {
      if (counts_[k] > 0) index[k] = (index[k] % counts_[k] + counts_[k]) % counts_[k];
    }
    return index;
  }

  void block(const Vector& point) {
    widen(walls_, point);
    const auto first = [&](std::size_t k) { return std::ceil(point[k] - 0.5 - blocking_reach); };
    const auto end = [&](std::size_t k) { return std::floor(point[k] + 0.5 + blocking_reach); };
    const ColumnIndex first_column{std::llrint(first(0)), std::llrint(first(1))};
    const ColumnIndex end_column{std::llrint(end(0)), std::llrint(end(1))};
    const double bottom = first(2);
    const double top = end(2);
    for (auto v = first_column[1]; v < end_column[1]; ++v) {
      for (auto u = first_column[0]; u < end_column[0]; ++u) {
        const ColumnIndex index = wrapped({u, v});
        Column& column = columns_[index];
        column.index = index;
        auto& walls = column.walls;
        if (walls.empty() || bottom > walls.back()[1] || top < walls.back()[0])
          walls.push_back({bottom, top});
        walls.back() = {std::min(walls.back()[0], bottom), std::max(walls.back()[1], top)};
      }
    }
  }

  static void make_shafts(Column& column) {
    std::ranges::sort(column.walls);
    double floor = -endless;
    for (const auto& [first, end] : column.walls) {
      if (first > floor) column.shafts.push_back({column.index, floor, first});
      floor = std::max(floor, end);
    }
    column.shafts.push_back({column.index, floor});
  }

  std::vector<Shaft>& shafts_of(ColumnIndex index) {
    index = wrapped(index);
    std::vector<Shaft>& shafts = columns_[index].shafts;
    // A column without walls is one endless shaft.
    if (shafts.empty()) shafts.push_back({index});
    return shafts;
  }

  /// Some particles of one fluid in one shaft.
  struct Portion {
    ColumnIndex column;
    double floor;
    double roof;
    double particles = 0;
    double top = -endless;
  };

  Shaft& shaft_at(const ColumnIndex& column, double cell) {
    return *std::ranges::upper_bound(shafts_of(column), cell, {}, &Shaft::roof);
  }

  /// An empty portion of the shaft that `shaft_at` gives.
  Portion portion_at(const ColumnIndex& index, double cell) const {
    const Column* column = columns_.find(index);
    if (column == nullptr) return {index, -endless, endless};
    const Shaft& shaft = *std::ranges::upper_bound(column->shafts, cell, {}, &Shaft::roof);
    return {index, shaft.floor, shaft.roof};
  }

  /// In the order of their first particles. It widens `wet` around the particles.
  std::vector<Portion> portions_in(const HostVectors& positions, const Slice& slice, Box& wet) const {
    std::vector<Portion> portions;
    // For each column, the place of its latest portion in that list.
    TiledMap<std::optional<std::uint32_t>, 2> latest;
    Box around = Box::none();
    for (std::size_t k = slice.first; k < slice.end; ++k) {
      // A little aside, so that rows on the cells' borders all fall the same way.
      const Vector point = local(positions[k]) + Vector{0.013, 0.013, 0.013};
      widen(around, point);
      const ColumnIndex column =
          wrapped({std::llrint(std::floor(point[0])), std::llrint(std::floor(point[1]))});
      std::optional<std::uint32_t>& place = latest[column];
      if (!place || point[2] < portions[*place].floor || point[2] >= portions[*place].roof) {
        const Portion empty = portion_at(column, point[2]);
        if (point[2] < empty.floor) continue;
        place = static_cast<std::uint32_t>(portions.size());
        portions.push_back(empty);
      }
      Portion& portion = portions[*place];
      ++portion.particles;
      portion.top = std::max(portion.top, point[2] + 0.5);
    }
    wet.take_in(around);
    return portions;
  }

  std::vector<Portion> portions_of(const Group& fluid) {
    const HostVectors positions(fluid.position());
    // Each slice makes a portion for every shaft that it meets, so it should span several layers of fluid.
    const SlicedLoop loop{.count = positions.size(), .slice_length = std::size_t{1} << 20U};
    std::vector<Box> boxes(loop.slices(), Box::none());
    std::vector<Portion> portions = concatenated(map_slices(
        loop, [&](const Slice& slice) { return portions_in(positions, slice, boxes[slice.number]); }));
    for (const Box& box : boxes) wet_.take_in(box);
    wet_ = wet_.merged(fluid.ranks);
    return fluid.ranks.join(std::move(portions));
  }

  /// Returns the shafts that have fluid, the highest level first.
  std::vector<Shaft*> pour(const Groups& fluids) {
    std::vector<Shaft*> sources;
    for (const Group* fluid : fluids) {
      for (const Portion& portion : portions_of(*fluid)) {
        Shaft& shaft = shaft_at(portion.column, portion.floor);
        if (shaft.particles == 0) sources.push_back(&shaft);
        shaft.particles += portion.particles;
        shaft.fluid = fluid;
        shaft.fluid_top = std::max(shaft.fluid_top, portion.top);
      }
    }
    std::ranges::stable_sort(sources, {},
                             [&](const Shaft* shaft) { return -height(*shaft, shaft->level()); });
    return sources;
  }

  bool is_opening(const Shaft& shaft, double cell) const {
    return context_.is_opening(place(shaft.column, cell + 0.5));
  }
  /// Whether an inlet or an outlet stands in for the floor that a shaft lacks.
  bool ends_in_opening(const Shaft& shaft, double cell) const {
    if (!is_above_walls(shaft)) return false;
    for (auto k = std::llrint(cell); k > std::llrint(std::min(walls_.min[2], wet_.min[2])) - 3; --k) {
      if (is_opening(shaft, static_cast<double>(k))) return true;
    }
    return false;
  }
  bool is_above_walls(const Shaft& shaft) const {
    for (std::size_t k = 0; k < 2; ++k) {
      const auto index = static_cast<double>(shaft.column[k]);
      if (index < walls_.min[k] - 1 || index > walls_.max[k]) return false;
    }
    return true;
  }

  /// Visits the dry shafts that a shaft opens into, each with the lowest cell that the two share.
  void for_each_exit(const Shaft& shaft, const std::function<void(Shaft&, double)>& visit) {
    for (const ColumnIndex& step : {ColumnIndex{-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
      if (axes_[step[0] == 0 ? 1 : 0] >= world_.axes()) continue;
      for (Shaft& next : shafts_of({shaft.column[0] + step[0], shaft.column[1] + step[1]})) {
        const double cell = std::max(shaft.floor, next.floor);
        if (!next.is_flooded && cell < std::min(shaft.roof, next.roof)) visit(next, cell);
      }
    }
  }

  void flood(Shaft& source) {
    const double level = height(source, source.level());
    std::vector<const Shaft*> basin;
    std::priority_queue<Passage> front;
    std::size_t order = 0;
    front.push({height(source, source.floor), true, order, &source,
                std::max(source.floor, std::floor(source.fluid_top - source.particles))});
    while (!front.empty()) {
      const Passage passage = front.top();
      front.pop();
      Shaft& shaft = *passage.shaft;
      if (std::exchange(shaft.is_flooded, true)) continue;
      if (shaft.floor == -endless) {
        result_.height = std::max(result_.height, shaft.particles * spacing_);
        if (result_.leak || ends_in_opening(shaft, passage.cell)) continue;
        if (passage.is_hole || overflows(basin, passage.sill))
          result_.leak = {source.fluid, place(shaft.column, passage.cell + 0.5)};
        break;
      }
      basin.push_back(&shaft);
      for_each_exit(shaft, [&](Shaft& next, double cell) {
        const double sill = height(next, cell);
        if (sill > level - 1 || is_opening(next, cell)) return;
        const bool is_hole = (sill <= passage.sill && passage.is_hole) ||
                             (sill >= passage.sill && next.roof < endless && next.floor > shaft.floor);
        front.push({std::max(sill, passage.sill), is_hole, ++order, &next, cell});
      });
    }
    double top = -endless;
    double bottom = endless;
    for (const Shaft* shaft : basin) {
      top = std::max(top, height(*shaft, shaft->fluid_top));
      bottom = std::min(bottom, height(*shaft, shaft->floor));
    }
    result_.height = std::max(result_.height, (top - bottom) * spacing_);
  }

  bool overflows(std::span<const Shaft* const> basin, double rim) const {
    double spare = 0;
    for (const Shaft* shaft : basin) {
      spare += std::clamp(rim + 1 - height(*shaft, shaft->floor), 0.0, shaft->roof - shaft->floor) -
               shaft->particles;
    }
    return spare < 0;
  }

  const Context& context_;
  const World& world_;
  double spacing_;
  Vector up_{};
  bool has_gravity_ = false;
  /// For each local axis: the scene's, the cells' size and start, and their number if it is periodic.
  std::array<std::size_t, 3> axes_{};
  Vector cell_{};
  Vector corner_{};
  std::array<std::int64_t, 3> counts_{};
  /// Around the particles, in cells.
  Box walls_ = Box::none();
  Box wet_ = Box::none();
  /// A column may move as others are added, but its shafts stay in place.
  TiledMap<Column, 2> columns_;
  Survey result_;
};

}  // namespace

Survey survey_basins(const Context& context, const Groups& fluids,
                     std::span<const std::vector<Vector>> solids) {
  return Basins(context, solids).survey(fluids);
}

std::optional<Room> room_around(const Context& context, const Vector& point,
                                std::span<const std::vector<Vector>> solids) {
  return Basins(context, solids).room_around(point);
}

}  // namespace sphagnum
