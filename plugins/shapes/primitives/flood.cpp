// The shape `flood`: all that water would reach from a point, up to a level.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/concurrent_shape.hpp>
#include <sphagnum/internal/tiled_map.hpp>
#include <sphagnum/internal/true_shape.hpp>
#include <sphagnum/support/lattice.hpp>
#include <sphagnum/support/vectors.hpp>

#include "built_in_plugins.hpp"

namespace sphagnum {
namespace {

class Flood : public Shape, public ConcurrentShape {
 public:
  Flood(const Context& context, const Options& options)
      : context_(context),
        world_(context.world),
        options_(options),
        lattice_(world_, options.where()),
        up_(world_.up()),
        level_(options.real("level")) {
    // Along a periodic axis the rows must fit the range.
    for (std::size_t axis = 0; axis < world_.axes(); ++axis)
      lattice_.corner[axis] = world_.periodic.min[axis];
  }

  /// It is not known before the solids are.
  double estimated_count() const override { return 0; }
  bool fills_parts() const override { return true; }
  Particles fill() const override { return {fill_part({})}; }

  std::vector<Vector> fill_part(const Ranks& ranks) const override {
    if (!has_spread_) spread();
    std::vector<Vector> points;
    for (std::size_t k = start_of_part(wet_.size(), ranks.index(), ranks.count());
         k < start_of_part(wet_.size(), ranks.index() + 1, ranks.count()); ++k)
      points.push_back(center_of(wet_[k]));
    return points;
  }

  /// It reaches a cell into the solids and above the level, so that the water fills up to both.
  bool contains(const Vector& point) const override {
    if (!has_spread_)
      throw InputError(options_.where(), "'flood' can only fill a fluid; here use a shape such as 'box'");
    return dot(point, up_) <= level_ + boundary_slack(world_) &&
           cells_.find(wrapped(cell_of(point))) != nullptr;
  }

 private:
  using Cell = CellIndex<>;

  Cell cell_of(const Vector& point) const {
    Cell cell{};
    for (std::size_t axis = 0; axis < world_.axes(); ++axis)
      cell.at(axis) = std::llround(std::floor((point[axis] - lattice_.corner[axis]) / lattice_.spacing));
    return cell;
  }
  Vector center_of(const Cell& cell) const {
    Vector point{};
    for (std::size_t axis = 0; axis < world_.axes(); ++axis)
      point[axis] = lattice_.corner[axis] + (static_cast<double>(cell.at(axis)) + 0.5) * lattice_.spacing;
    return point;
  }
  Cell wrapped(Cell cell) const {
    for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
      if (const std::int64_t count = std::llround(world_.period(axis) / lattice_.spacing); count > 0)
        cell.at(axis) = (cell.at(axis) % count + count) % count;
    }
    return cell;
  }
  bool is_open(const Vector& point) const {
    return dot(point, up_) <= level_ + boundary_slack(world_) && !is_in_solid(context_, point);
  }
  std::string text_of(const Vector& point) const {
    return fmt::format("({:.9g})", fmt::join(std::span(point).first(world_.axes()), ", "));
  }

  /// Around the solids and within the domain. A periodic axis is endless.
  Box room() const {
    Box box = Box::none();
    for (const Group* solid : context_.select({{"wall"}, {"body"}})) {
      for (const auto& shape : context_.region(*solid).fill) {
        if (shape.get() == this)
          throw InputError(options_.where(),
                           "'flood' fills the room between solids, so it cannot be one; give it to a fluid");
        if (const auto* bounded = dynamic_cast<const BoundedShape*>(shape.get()))
          box.take_in(bounded->bounds());
      }
    }
    if (box.is_empty())
      throw InputError(options_.where(),
                       "there is no solid to hold this flood; add a wall such as a 'tank' or a 'terrain'");
    for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
      // Water may stand above the highest ground.
      if (up_[axis] > 0.7 || world_.period(axis) > 0) box.max[axis] = std::numeric_limits<double>::infinity();
      if (up_[axis] < -0.7 || world_.period(axis) > 0)
        box.min[axis] = -std::numeric_limits<double>::infinity();
      if (!world_.domain || world_.period(axis) > 0) continue;
      box.min[axis] = std::max(box.min[axis], world_.domain->min[axis]);
      box.max[axis] = std::min(box.max[axis], world_.domain->max[axis]);
    }
    return box;
  }

  bool is_within(const Box& box, const Vector& point) const {
    for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
      if (point[axis] < box.min[axis] || point[axis] > box.max[axis]) return false;
    }
    return true;
  }

  /// The open cell nearest to `from`. A point above the level is first dropped to it.
  Cell source(const Box& box) const {
    const Vector given = options_.vector("from");
    const Vector point = given - std::max(dot(given, up_) - level_ + lattice_.spacing / 2, 0.0) * up_;
    if (!is_within(box, point))
      throw InputError(
          options_.where("from"),
          fmt::format("{} lies outside all solids; check its place and its units", text_of(point)));
    std::vector<Cell> near = around(cell_of(point));
    std::erase_if(near, [&](const Cell& cell) {
      return !is_open(center_of(cell)) || !is_open((center_of(cell) + point) / 2);
    });
    if (near.empty()) {
      throw InputError(
          options_.where("from"),
          fmt::format("{} lies in a solid; move it to where the water is to stand, or raise 'level'",
                      text_of(point)));
    }
    return wrapped(
        std::ranges::min(near, {}, [&](const Cell& cell) { return length(center_of(cell) - point); }));
  }

  /// A cell and those that touch it.
  std::vector<Cell> around(const Cell& cell) const {
    std::vector<Cell> cells(world_.dimensions == 2 ? 9 : 27, cell);
    for (std::int64_t k = 0; k < std::ssize(cells); ++k) {
      Cell& near = cells[static_cast<std::size_t>(k)];
      near = {cell[0] + k % 3 - 1, cell[1] + k / 3 % 3 - 1, world_.dimensions == 3 ? cell[2] + k / 9 - 1 : 0};
    }
    return cells;
  }

  void spread() const {
    has_spread_ = true;
    const Box box = room();
    const double most =
        static_cast<double>(context_.device.info().memory_bytes * context_.ranks.count()) / 160;
    std::optional<Vector> edge;
    std::vector<Cell> outermost;
    wet_ = {source(box)};
    cells_[wet_[0]] = 1;
    for (std::size_t next = 0; next < wet_.size(); ++next) {
      const Cell cell = wet_[next];
      bool is_outermost = false;
      for (std::size_t side = 0; side < 2 * world_.axes(); ++side) {
        Cell beside = cell;
        beside.at(side / 2) += side % 2 == 0 ? 1 : -1;
        if (cells_.find(wrapped(beside)) != nullptr) continue;
        const Vector point = center_of(beside);
        const bool is_reached = is_open(point) && is_open((point + center_of(cell)) / 2);
        if (is_reached && is_within(box, point)) {
          cells_[wet_.emplace_back(wrapped(beside))] = 1;
          continue;
        }
        is_outermost = true;
        if (is_reached && dot(point - center_of(cell), up_) < -0.7 * lattice_.spacing) refuse_leak(point);
        if (is_reached && !edge) edge = point;
      }
      if (is_outermost) outermost.push_back(cell);
      if (static_cast<double>(wet_.size()) > most)
        throw InputError(options_.where("level"),
                         fmt::format("this flood has over {:.3g} particles, more than the device can hold; "
                                     "check 'level', or widen the spacing",
                                     most));
    }
    add_shore(outermost);
    std::ranges::sort(wet_, {}, [](const Cell& cell) { return Cell{cell[2], cell[1], cell[0]}; });
    if (!edge) return;
    context_.log(LogLevel::warning,
                 fmt::format("{}: no solid holds this flood at {}, where the scene ends; unless an opening "
                             "is there, close that side, or lower 'level'",
                             options_.where().text(), text_of(*edge)));
  }

  [[noreturn]] void refuse_leak(const Vector& point) const {
    throw InputError(
        options_.where("level"),
        fmt::format("this flood runs out below all solids, at {}; lower 'level', or close the gap",
                    text_of(point)));
  }

  void add_shore(std::span<const Cell> outermost) const {
    for (const Cell& cell : outermost) {
      for (const Cell& near : around(cell)) {
        if (cells_.find(wrapped(near)) == nullptr && !is_open(center_of(near))) cells_[wrapped(near)] = 1;
      }
    }
  }

  const Context& context_;
  const World& world_;
  Options options_;
  Lattice lattice_;
  Vector up_;
  double level_;
  /// It spreads when it is first filled, since the solids are not known before.
  mutable bool has_spread_ = false;
  /// The wet cells, and the dry ones that touch them.
  mutable TiledMap<std::uint8_t> cells_;
  mutable std::vector<Cell> wet_;
};

}  // namespace

void add_flood(Registry& registry) {
  registry.add(
      ShapeType{"flood",
                "All that water would reach from a point, up to a level, among the scene's walls and bodies.",
                {{.name = "from",
                  .type = ParameterType::vector,
                  .doc = "A point in the water, or above it.",
                  .unit = "m"},
                 {.name = "level", .doc = "The height of the surface.", .unit = "m"}},
                construct<Flood>});
}

}  // namespace sphagnum
