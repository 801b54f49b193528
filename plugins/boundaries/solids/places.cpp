#include "places.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sphagnum/internal/concurrent_shape.hpp>
#include <sphagnum/support/angles.hpp>
#include <sphagnum/support/lattice.hpp>
#include <sphagnum/support/named_columns.hpp>

#include "matrices.hpp"

namespace sphagnum {
namespace {

/// From a position, and perhaps the angles that follow it.
Pose place_from(std::span<const double> numbers, std::size_t axes) {
  Pose place;
  std::ranges::copy(numbers.first(axes), place.center.begin());
  Matrix3 rotation = Matrix3::Identity();
  for (std::size_t k = axes; k < numbers.size(); ++k)
    rotation =
        Eigen::AngleAxisd(numbers[k], Vector3::Unit(axes == 2 ? 2 : static_cast<Eigen::Index>(k - 3))) *
        rotation;
  place.rotation = to_rows(rotation);
  return place;
}

std::vector<Pose> places_in_list(const Context& context, const Setting& list) {
  const std::size_t axes = context.world.axes();
  std::vector<Pose> places;
  for (const Setting& item : list.items) {
    const Setting keys{Setting::Form::map, item.text, {item}, {{"places"}}};
    const std::vector<double> numbers = Options(keys, {{.name = "places", .type = ParameterType::numbers}},
                                                context.world.constants, "a place")
                                            .numbers("places");
    if (numbers.size() != axes && numbers.size() != 3 * axes - 3) {
      throw InputError(
          item.where(),
          axes == 2 ? "a place is [x, y] or [x, y, angle]; 'places' is a list of those"
                    : "a place is [x, y, z] or [x, y, z, roll, pitch, yaw]; 'places' is a list of those");
    }
    for (std::size_t k = axes; k < numbers.size(); ++k) warn_if_degrees(context, numbers[k], item.where());
    places.push_back(place_from(numbers, axes));
  }
  return places;
}

std::vector<Pose> places_in_table(const Context& context, const Options& keys) {
  const std::size_t axes = context.world.axes();
  std::vector<ColumnRequest> requests;
  for (const std::string& axis : axis_names(context.world.dimensions)) requests.push_back({{axis}, "m"});
  for (const char* angle : axes == 2 ? std::vector{"angle"} : std::vector{"roll", "pitch", "yaw"})
    requests.push_back({.names = {angle}, .unit = "rad", .is_optional = true});
  const NamedColumns table =
      read_named_columns(keys.path("places"), keys.where("places"), requests, context.log);
  if (!table.others.empty()) {
    context.log(LogLevel::warning,
                fmt::format("{}: the columns '{}' are passed over; a place has {}",
                            keys.where("places").text(), fmt::join(table.others, "', '"),
                            axes == 2 ? "x, y and angle" : "x, y, z, roll, pitch and yaw"));
  }
  std::vector<Pose> places;
  double widest = 0;
  for (std::size_t row = 0; row < table.lines.size(); ++row) {
    std::vector<double> numbers;
    std::ranges::transform(table.values, std::back_inserter(numbers), [&](const std::vector<double>& column) {
      return column.empty() ? 0 : column[row];
    });
    for (const double angle : std::span(numbers).subspan(axes)) widest = std::max(widest, std::abs(angle));
    places.push_back(place_from(numbers, axes));
  }
  warn_if_degrees(context, widest, keys.where("places"));
  return places;
}

class PlacedCopy : public LatticeShape {
 public:
  PlacedCopy(const World& world, const Region& region, const Box& bounds, const Pose& place, Location where)
      : world_(world), region_(region), place_(place), where_(std::move(where)) {
    for (unsigned corner = 0; corner < 8; ++corner) {
      Vector point{};
      for (std::size_t axis = 0; axis < world.axes(); ++axis)
        point[axis] = (corner >> axis & 1U) == 0 ? bounds.min[axis] : bounds.max[axis];
      widen(bounds_, place.moved(point));
    }
  }

  double estimated_count() const override {
    double count = 0;
    for (const auto& shape : region_.fill) count += shape->estimated_count();
    return count;
  }
  bool contains(const Vector& point) const override { return region_.contains(place_.unmoved(point)); }
  bool is_given() const override { return std::ranges::any_of(region_.fill, &Shape::is_given); }
  Box bounds() const override { return bounds_; }
  std::vector<Vector> fill_part(const Ranks& ranks) const override {
    return fill_within_bounds(world_, where_, *this, ranks);
  }

  const Surface* surface() const override {
    if (!surface_) surface_ = placed_surface();
    return surface_->triangles.empty() ? nullptr : &*surface_;
  }

 private:
  Surface placed_surface() const {
    Surface all;
    for (const auto& shape : region_.fill) {
      const Surface* own = shape->surface();
      if (own == nullptr) continue;
      const auto first = static_cast<std::uint32_t>(all.vertices.size());
      for (const Vector& vertex : own->vertices) all.vertices.push_back(place_.moved(vertex));
      for (const auto& [a, b, c] : own->triangles) all.triangles.push_back({first + a, first + b, first + c});
    }
    return all;
  }

  const World& world_;
  const Region& region_;
  Pose place_;
  Location where_;
  Box bounds_ = Box::none();
  /// It is made when a picture first needs it.
  mutable std::optional<Surface> surface_;
};

class ConcurrentCopy : public PlacedCopy, public ConcurrentShape {
 public:
  using PlacedCopy::PlacedCopy;
};

}  // namespace

std::vector<Pose> read_places(const Context& context, const Options& keys) {
  const Setting& given = keys.setting("places");
  std::vector<Pose> places =
      given.form == Setting::Form::text ? places_in_table(context, keys) : places_in_list(context, given);
  if (places.empty())
    throw InputError(keys.where("places"), "there is no place here; give one or more, or leave 'places' out");
  return places;
}

std::unique_ptr<Shape> placed_copy(const World& world, const Region& region, const Box& bounds,
                                   const Pose& place, const Location& where) {
  const auto is_concurrent = [](const auto& shape) {
    return dynamic_cast<const ConcurrentShape*>(shape.get()) != nullptr;
  };
  if (std::ranges::all_of(region.fill, is_concurrent) && std::ranges::all_of(region.cut, is_concurrent))
    return std::make_unique<ConcurrentCopy>(world, region, bounds, place, where);
  return std::make_unique<PlacedCopy>(world, region, bounds, place, where);
}

Box bounds_of_region(const World& world, const Region& region) {
  Box box = Box::none();
  for (const auto& shape : region.fill) {
    if (const auto* bounded = dynamic_cast<const BoundedShape*>(shape.get())) {
      box.take_in(bounded->bounds());
      continue;
    }
    const Vector margin = world.spacing.value_or(0) * Vector{1, 1, 1};
    for (const Vector& point : shape->fill().positions) box.take_in({point - margin, point + margin});
  }
  return box;
}

}  // namespace sphagnum
