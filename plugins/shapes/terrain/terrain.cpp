// The shape `terrain`: the ground below a raster of heights.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/concurrent_shape.hpp>
#include <sphagnum/internal/crust_shape.hpp>
#include <sphagnum/support/lattice.hpp>
#include <sphagnum/support/vectors.hpp>

#include "built_in_plugins.hpp"
#include "raster.hpp"

namespace sphagnum {
namespace {

class Terrain : public LatticeShape, public ConcurrentShape, public CrustShape {
 public:
  Terrain(const Context& context, const Options& options)
      : world_(context.world),
        where_(options.where()),
        up_(world_.axes() - 1),
        spacing_(Lattice(world_, where_).spacing),
        // On a slope, the lattice's last whole layer may end a spacing short.
        thickness_(context.support.value_or(3 * spacing_) + spacing_ / 2),
        raster_(read_raster(options.path("file"), options.where("file"), context.log)) {
    if (world_.up()[up_] < 0.7) {
      throw InputError(where_, fmt::format("a terrain's heights are along +{0}; point 'gravity' along -{0}",
                                           axis_names(3)[up_]));
    }
    if (world_.dimensions == 3 && options.has("section"))
      throw InputError(options.where("section"),
                       "only a 2-D scene takes a section of a terrain; remove this");
    place(options);
    find_bounds(options);
    const auto [lowest, highest] = std::ranges::minmax(raster_.heights);
    context.log(
        LogLevel::info,
        fmt::format(
            "{}: '{}' has {} x {} cells, from x = {:.9g} to {:.9g}{}, at heights of {:.6g} to {:.6g} m",
            where_.text(), options.text("file").value, raster_.columns, raster_.rows, bounds_.min[0],
            bounds_.max[0],
            up_ == 2 ? fmt::format(" and y = {:.9g} to {:.9g}", bounds_.min[1], bounds_.max[1]) : "", lowest,
            highest));
  }

  double estimated_count() const override {
    const Vector size = bounds_.max - bounds_.min;
    return size[0] * (up_ == 2 ? size[1] : 1) * (is_whole_ ? size[up_] / 2 : thickness_) /
           std::pow(spacing_, world_.dimensions);
  }
  Box bounds() const override { return bounds_; }

  void fill_down_to(double bottom) override {
    if (!std::isfinite(bottom) || bottom >= bounds_.max[up_])
      throw InputError(where_,
                       "nothing bears this ground; add a wall below it, such as a terrain of the bedrock");
    bounds_.min[up_] = bottom;
    is_whole_ = true;
  }

  bool contains(const Vector& point) const override {
    const std::optional<double> height = height_at(point);
    return height && point[up_] >= bounds_.min[up_] && point[up_] <= *height - boundary_slack(world_);
  }

  /// Only what fluid can feel gets particles: a crust as thick as the support.
  std::vector<Vector> fill_part(const Ranks& ranks) const override {
    const Lattice lattice = Lattice(world_, where_).around(bounds_);
    const auto columns = static_cast<std::int64_t>(lattice.last[0] - lattice.first[0]);
    const auto rows = up_ == 2 ? static_cast<std::int64_t>(lattice.last[1] - lattice.first[1]) : 1;
    const auto foot_of = [&](std::int64_t column, std::int64_t row) {
      return spacing_ * Vector{lattice.first[0] + static_cast<double>(column) + 0.5,
                               up_ == 2 ? lattice.first[1] + static_cast<double>(row) + 0.5 : 0, 0};
    };
    std::vector<std::optional<double>> heights(static_cast<std::size_t>(columns * rows));
    for (std::int64_t k = 0; k < columns * rows; ++k)
      heights[static_cast<std::size_t>(k)] = height_at(foot_of(k % columns, k / columns));
    const auto reach = static_cast<std::int64_t>(thickness_ / spacing_);
    std::vector<Vector> points;
    for (std::size_t k = start_of_part(heights.size(), ranks.index(), ranks.count());
         k < start_of_part(heights.size(), ranks.index() + 1, ranks.count()); ++k) {
      if (!heights[k]) continue;
      const std::int64_t column = static_cast<std::int64_t>(k) % columns;
      const std::int64_t row = static_cast<std::int64_t>(k) / columns;
      // The lowest that a ball of that thickness reaches here, from any point of the surface.
      double lowest = *heights[k];
      for (std::int64_t y = std::max<std::int64_t>(row - reach, 0); y < std::min(row + reach + 1, rows);
           ++y) {
        for (std::int64_t x = std::max<std::int64_t>(column - reach, 0);
             x < std::min(column + reach + 1, columns); ++x) {
          const double rest = thickness_ * thickness_ - squared_length(foot_of(x, y) - foot_of(column, row));
          const std::optional<double>& height = heights[static_cast<std::size_t>(y * columns + x)];
          if (rest > 0 && height) lowest = std::min(lowest, *height - std::sqrt(rest));
        }
      }
      if (is_whole_) lowest = bounds_.min[up_];
      Vector point = foot_of(column, row);
      for (auto layer = std::llround(lowest / spacing_);; ++layer) {
        point[up_] = (static_cast<double>(layer) + 0.5) * spacing_;
        if (!contains(point)) break;
        points.push_back(point);
      }
    }
    return points;
  }

 private:
  /// Takes the raster's placement and heights into the scene's coordinates.
  void place(const Options& options) {
    if (raster_.metres_in_unit.value_or(1) != 1 && !options.has("scale")) {
      throw InputError(
          where_,
          fmt::format("this map's unit is {0:.7g} m; say what its heights are in, with 'scale: {0:.7g}' for "
                      "the same unit, or 'scale: [{0:.7g}, {0:.7g}, 1]' for metres",
                      *raster_.metres_in_unit));
    }
    std::vector<double> scale = options.has("scale") ? options.numbers("scale") : std::vector{1.0};
    if (scale.size() == 1) scale.resize(3, scale[0]);
    if (scale.size() != 3 || scale[0] <= 0 || scale[1] <= 0 || scale[2] == 0)
      throw InputError(
          options.where("scale"),
          "'scale' is one number above zero, or three: for the map's x and y, and for its heights");
    const Vector shift = options.vector("translate");
    std::array<double, 6>& placement = raster_.placement;
    for (std::size_t k = 0; k < 6; ++k) placement.at(k) *= scale[k / 3];
    placement[0] += shift[0];
    if (up_ == 2) placement[3] += shift[1];
    for (double& height : raster_.heights) height = scale[2] * height + shift[up_];
  }

  void find_bounds(const Options& options) {
    const auto [x, x_by_column, x_by_row, y, y_by_column, y_by_row] = raster_.placement;
    Box map = Box::none();
    for (const double column : {0.0, static_cast<double>(raster_.columns)}) {
      for (const double row : {0.0, static_cast<double>(raster_.rows)})
        widen(map, {x + x_by_column * column + x_by_row * row, y + y_by_column * column + y_by_row * row, 0});
    }
    section_ = options.has("section") ? options.real("section") : (map.min[1] + map.max[1]) / 2;
    if (section_ < map.min[1] || section_ > map.max[1]) {
      throw InputError(options.where("section"),
                       fmt::format("this misses the map, which reaches from y = {:.9g} to {:.9g}", map.min[1],
                                   map.max[1]));
    }
    bounds_ = map;
    const auto [lowest, highest] = std::ranges::minmax(raster_.heights);
    bounds_.min[up_] = lowest - thickness_ - 2 * spacing_;
    bounds_.max[up_] = highest;
    for (std::size_t axis = 0; axis < up_; ++axis) {
      const bool is_periodic = world_.period(axis) > 0;
      if (!is_periodic && !world_.domain) continue;
      const Box& kept = is_periodic ? world_.periodic : *world_.domain;
      const double margin = is_periodic ? 0 : thickness_;
      bounds_.min[axis] = std::max(bounds_.min[axis], kept.min[axis] - margin);
      bounds_.max[axis] = std::min(bounds_.max[axis], kept.max[axis] + margin);
      if (bounds_.min[axis] < bounds_.max[axis]) continue;
      throw InputError(
          where_,
          fmt::format(
              "this terrain reaches from {0} = {1:.9g} to {2:.9g}, outside the scene's '{3}'; 'translate' it",
              axis_names(3)[axis], map.min[axis], map.max[axis], is_periodic ? "periodic" : "domain"));
    }
  }

  /// Bilinear between the cells' centres, and level from the last to the map's edge. Beyond that there is no
  /// ground.
  std::optional<double> height_at(const Vector& point) const {
    for (std::size_t axis = 0; axis < up_; ++axis) {
      if (point[axis] < bounds_.min[axis] || point[axis] > bounds_.max[axis]) return {};
    }
    const auto [x, x_by_column, x_by_row, y, y_by_column, y_by_row] = raster_.placement;
    const double east = point[0] - x;
    const double north = (up_ == 2 ? point[1] : section_) - y;
    const double area = x_by_column * y_by_row - x_by_row * y_by_column;
    const std::array cell{(east * y_by_row - north * x_by_row) / area,
                          (north * x_by_column - east * y_by_column) / area};
    const std::array counts{raster_.columns, raster_.rows};
    std::array<std::array<std::size_t, 2>, 2> around{};
    std::array<double, 2> shares{};
    for (std::size_t k = 0; k < 2; ++k) {
      const auto count = static_cast<double>(counts.at(k));
      if (!(cell.at(k) >= -1e-9 && cell.at(k) <= count + 1e-9)) return {};
      const double first = std::clamp(std::floor(cell.at(k) - 0.5), 0.0, std::max(count - 2, 0.0));
      around.at(k) = {static_cast<std::size_t>(first),
                      static_cast<std::size_t>(std::min(first + 1, count - 1))};
      shares.at(k) = std::clamp(cell.at(k) - 0.5 - first, 0.0, 1.0);
    }
    const auto along_row = [&](std::size_t row) {
      const double* heights = &raster_.heights[row * raster_.columns];
      return std::lerp(heights[around[0][0]], heights[around[0][1]], shares[0]);
    };
    return std::lerp(along_row(around[1][0]), along_row(around[1][1]), shares[1]);
  }

  const World& world_;
  Location where_;
  /// The axis of the heights.
  std::size_t up_;
  double spacing_;
  double thickness_;
  Raster raster_;
  double section_ = 0;
  Box bounds_;
  bool is_whole_ = false;
};

}  // namespace

void add_terrain(Registry& registry) {
  using enum ParameterType;
  registry.add(ShapeType{
      "terrain",
      "The ground below a raster of heights, as far as the scene's `domain`. In a wall, only a crust as "
      "thick as the "
      "kernel's support gets particles.",
      {{.name = "file", .type = path, .doc = "GeoTIFF, an ASCII grid, or any other raster that GDAL reads."},
       {.name = "scale",
        .type = numbers,
        .doc = "Multiplies the file's coordinates: one number, or three for x, y and the heights. Depths "
               "take a last one below zero. Default: 1.",
        .optional = true},
       {.name = "translate",
        .type = vector,
        .doc = "Then moves it.",
        .unit = "m",
        .default_value = yaml("0")},
       {.name = "section",
        .doc = "In 2-D, the scaled map's y along which it is cut. Default: its middle.",
        .unit = "m",
        .optional = true}},
      construct<Terrain>});
}

}  // namespace sphagnum
