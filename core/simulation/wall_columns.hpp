#pragma once
#include <sphagnum/context.hpp>
#include <sphagnum/internal/tiled_map.hpp>

namespace sphagnum {

/// The walls as they stand now, seen from above: for each upright column, their lowest and highest particle.
/// Points count from the origin.
class WallColumns {
 public:
  /// Collective.
  explicit WallColumns(const Context& context);

  /// Whether gravity acts along the columns.
  bool has_gravity() const { return has_gravity_; }
  double height(const Vector& point) const { return sign_ * point.at(axis_); }
  /// Whether several threads may ask at once. Openings, which can be a plugin's, do not expect that.
  bool allows_threads() const { return !has_openings_; }
  /// Whether a wall or an opening lies beneath the point.
  bool holds(const Vector& point) const;
  /// Whether there are walls beneath the point, and none above it.
  bool is_on_top(const Vector& point) const;

  /// The heights of the lowest and the highest particle, and of the lowest that is open to the sky.
  double bottom = std::numeric_limits<double>::infinity();
  double top = -std::numeric_limits<double>::infinity();
  double lowest_top = std::numeric_limits<double>::infinity();

 private:
  using Index = std::array<std::int64_t, 2>;
  struct Column {
    Index index{};
    double bottom = std::numeric_limits<double>::infinity();
    double top = -std::numeric_limits<double>::infinity();
  };

  Index index_of(const Vector& point) const;
  void take_in(const Column& column);

  const Context& context_;
  bool has_openings_;
  /// The upright axis, and its sense.
  std::size_t axis_ = 0;
  double sign_ = 1;
  bool has_gravity_ = false;
  TiledMap<Column, 2> columns_;
};

}  // namespace sphagnum
