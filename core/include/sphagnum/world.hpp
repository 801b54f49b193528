#pragma once
#include <limits>
#include <sphagnum/array.hpp>
#include <sphagnum/options.hpp>
#include <sphagnum/ranks.hpp>

namespace sphagnum {

struct Box {
  Vector min{};
  Vector max{};

  /// The box around nothing.
  static Box none() {
    constexpr double endless = std::numeric_limits<double>::infinity();
    return {{endless, endless, endless}, {-endless, -endless, -endless}};
  }
  bool is_empty() const { return min[0] > max[0]; }
  void take_in(const Box& other);
  /// Around the boxes of all ranks. Collective.
  Box merged(const Ranks& ranks) const;
};

/// Around rows of 2 or 3 reals. It waits.
Box box_around(const Array& points);

/// What a scene's top-level keys say. Coordinates are the scene's own.
struct World {
  Constants constants;
  int dimensions = 3;
  Scalar real = Scalar::float32;
  std::optional<double> spacing;
  Vector gravity{};
  double start_time = 0;
  double end_time = 0;
  /// The ranges of the periodic directions; the others have no length.
  Box periodic;
  std::optional<Box> domain;
  /// The field `position` counts from here, so that a scene far from zero keeps its precision. It is known
  /// once the groups are filled.
  Vector origin{};
  /// Internal to the library. While it is set, shapes may leave out the particles outside it.
  std::optional<Box> filled_box;

  std::size_t axes() const { return static_cast<std::size_t>(dimensions); }
  /// Zero for a direction that is not periodic.
  double period(std::size_t axis) const { return periodic.max.at(axis) - periodic.min.at(axis); }
  Vector periods() const { return {period(0), period(1), period(2)}; }
  /// From the nearest image of `other` to `point`.
  Vector separation(const Vector& point, const Vector& other) const;
  /// A unit vector against gravity, or else along the last axis.
  Vector up() const;
};

}  // namespace sphagnum
