#include "face.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <sphagnum/internal/launching.hpp>

#include <sphagnum/support/plane_axes.hpp>
#include <sphagnum/support/vectors.hpp>

#include "embedded/kernels/plugins/boundaries/openings/find_beyond.cl.hpp"

namespace sphagnum {
Face::Face(const Context& context, const Options& options, double sense)
    : world_(context.world),
      spacing_(*world_.spacing),
      // The fluid's neighbours need neighbours of their own, also after they have moved on for a while.
      depth_(std::ceil(2 * *context.support / spacing_ - 1e-6) + 1),
      rim_(std::ceil(*context.support / spacing_ - 1e-6)) {
  const Vector direction = options.vector("direction");
  if (length(direction) == 0)
    throw InputError(options.where("direction"), "'direction' must not be zero; point it along the flow");
  axes_ = plane_axes(world_, sense / length(direction) * direction);
  const auto given = [&](const char* first, const char* second) {
    return static_cast<int>(options.has(first)) + static_cast<int>(options.has(second));
  };
  if (given("from", "to") + given("center", "radius") != 2 || given("from", "to") == 1) {
    throw InputError(options.where(),
                     "an opening needs either 'from' and 'to', or else 'center' and 'radius'");
  }
  options.has("from") ? set_rectangle(options) : set_disc(options);
  const double area = 4 * half_widths_[0] * std::max(half_widths_[1], 0.5);
  if (area > 1e8) {
    throw InputError(
        options.where(),
        fmt::format("this opening would be {:.3g} particles across; check the units, or widen the spacing",
                    area));
  }
  for (std::size_t side = 0; side + 1 < world_.axes(); ++side)
    counts_.at(side) =
        static_cast<std::size_t>(std::ceil(middle_.at(side) + half_widths_.at(side)) + 2 * rim_);
  refuse_periodic_conflicts(options);
}

void Face::set_rectangle(const Options& options) {
  corner_ = options.vector("from");
  const Vector diagonal = options.vector("to") - corner_;
  if (const double offset = std::abs(dot(diagonal, inward())); offset > spacing_ / 4) {
    throw InputError(options.where("to"),
                     fmt::format("an opening is flat and at right angles to its 'direction', but along that "
                                 "'from' and 'to' lie {:g} m apart; move one of them, or turn 'direction'",
                                 offset));
  }
  std::array<double, 2>& given_widths = given_widths_.emplace(std::array{1.0, 1.0});
  for (std::size_t side = 0; side + 1 < world_.axes(); ++side) {
    const double width = dot(diagonal, axes_.at(side + 1));
    given_widths.at(side) = std::abs(width) / spacing_;
    corner_ = corner_ + std::min(width, 0.0) * axes_.at(side + 1);
    middle_.at(side) = half_widths_.at(side) = std::floor(std::abs(width) / spacing_ + 0.500001) / 2;
    if (middle_.at(side) > 0) continue;
    throw InputError(options.where("to"),
                     "this opening is too narrow for a particle; let 'from' and 'to' be opposite corners, at "
                     "least a spacing apart on each side");
  }
}

void Face::set_disc(const Options& options) {
  const Vector center = corner_ = options.vector("center");
  radius_ = options.real("radius") / spacing_;
  // It takes the lattice of the scene, as round shapes do.
  for (std::size_t side = 0; side + 1 < world_.axes(); ++side) {
    const double place = dot(center, axes_.at(side + 1)) / spacing_;
    half_widths_.at(side) = radius_;
    middle_.at(side) = place - std::floor(place - radius_);
    corner_ = corner_ - middle_.at(side) * spacing_ * axes_.at(side + 1);
  }
}

void Face::refuse_periodic_conflicts(const Options& options) const {
  for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
    if (world_.period(axis) == 0) continue;
    if (inward().at(axis) != 0) {
      throw InputError(
          options.where("direction"),
          fmt::format("an opening cannot face along {}, which is periodic; take that out of 'periodic'",
                      axis_names(3)[axis]));
    }
    for (std::size_t column = 0; column < columns(); ++column) {
      const double place = point(column, 0).at(axis) + world_.origin.at(axis);
      if (!holds(column) || (place > world_.periodic.min.at(axis) && place < world_.periodic.max.at(axis)))
        continue;
      throw InputError(options.where(),
                       fmt::format("this opening reaches outside the periodic range along {}; keep it inside",
                                   axis_names(3)[axis]));
    }
  }
}

std::array<double, 2> Face::axis_of(std::size_t column) const {
  const std::size_t row = column / counts_[0];
  return {static_cast<double>(column % counts_[0]) - rim_ + 0.5,
          world_.dimensions == 2 ? 0 : static_cast<double>(row) - rim_ + 0.5};
}

Vector Face::local(const Vector& point) const {
  const Vector offset = 1 / spacing_ * (point - (corner_ - world_.origin));
  return {dot(offset, axes_[0]), dot(offset, axes_[1]), dot(offset, axes_[2])};
}

Vector Face::point(std::size_t column, double ahead) const {
  const auto [first, second] = axis_of(column);
  return corner_ - world_.origin + spacing_ * (ahead * axes_[0] + first * axes_[1] + second * axes_[2]);
}

double Face::given_area() const {
  const double disc = world_.dimensions == 2 ? 2 * radius_ : std::numbers::pi * radius_ * radius_;
  return (given_widths_ ? (*given_widths_)[0] * (*given_widths_)[1] : disc) *
         std::pow(spacing_, world_.dimensions - 1);
}

Vector Face::given_point(double first, double second) const {
  std::array along{middle_[0] + (2 * first - 1) * radius_, 0.0};
  if (given_widths_) {
    along = {first * (*given_widths_)[0], second * (*given_widths_)[1]};
  } else if (world_.dimensions == 3) {
    const double distance = radius_ * std::sqrt(first);
    const double angle = 2 * std::numbers::pi * second;
    along = {middle_[0] + distance * std::cos(angle), middle_[1] + distance * std::sin(angle)};
  }
  return corner_ - world_.origin + spacing_ * (along[0] * axes_[1] + along[1] * axes_[2]);
}

Box Face::bounds() const {
  Box box = Box::none();
  for (const double first : {-1.0, 1.0}) {
    for (const double second : {-1.0, 1.0}) {
      widen(box, corner_ + spacing_ * ((middle_[0] + first * half_widths_[0]) * axes_[1] +
                                       (middle_[1] + second * half_widths_[1]) * axes_[2]));
    }
  }
  return box;
}

bool Face::holds(std::size_t column) const {
  const double first = std::abs(axis_of(column)[0] - middle_[0]);
  const double second = std::abs(axis_of(column)[1] - middle_[1]);
  return first <= half_widths_[0] && second <= half_widths_[1] && std::hypot(first, second) <= radius_ + 1e-6;
}

std::optional<std::size_t> Face::column_of(const Vector& local) const {
  const double first = local[1] + rim_;
  const double second = world_.dimensions == 2 ? 0 : local[2] + rim_;
  if (!(first >= 0 && first < static_cast<double>(counts_[0]) && second >= 0 &&
        second < static_cast<double>(counts_[1])))
    return {};
  return static_cast<std::size_t>(first) + counts_[0] * static_cast<std::size_t>(second);
}

Face::Sides Face::sides_of(const Group& group) const {
  const auto numbers = [&](const Vector& vector) {
    return std::vector(vector.begin(), vector.begin() + world_.dimensions);
  };
  const Vector middle = corner_ - world_.origin + spacing_ * (middle_[0] * axes_[1] + middle_[1] * axes_[2]);
  Sides sides{{group.device(), Scalar::uint8, group.size()}, {group.device(), Scalar::uint8, group.size()}};
  const std::string real = name_of(group.real());
  Kernel(group.device(), {packing_macros(), embedded::find_beyond_cl}, "find_beyond",
         {{"real", real}, {"real4", real + "4"}, {"DIMENSIONS", std::to_string(world_.dimensions)}})
      .launch(group.size(),
              {{"count", group.size()},
               {"positions", group.position().values()},
               {"middle", numbers(middle)},
               {"inward", numbers(1 / spacing_ * axes_[0])},
               {"first_axis", numbers(1 / spacing_ * axes_[1])},
               {"second_axis", numbers(1 / spacing_ * axes_[2])},
               {"limits", std::vector{depth_, half_widths_[0] + 0.5, half_widths_[1] + 0.5, radius_ + 0.5}},
               {"is_beyond", sides.is_beyond},
               {"stays", sides.stays}});
  return sides;
}

}  // namespace sphagnum
