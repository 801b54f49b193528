#pragma once
#include <algorithm>
#include <cmath>
#include <sphagnum/log.hpp>
#include <sphagnum/state.hpp>
#include <utility>

#include "scene/refine_keys.hpp"

namespace sphagnum {

/// Depths in a level's zone, in spacings of the next coarser level. They are negative outside the zone.
namespace depths {
/// A particle changes its level so far beyond the edge, so that it cannot flicker.
constexpr double lag = 0.25;
/// The finer level has guards out to here, and the coarser one in to here: more than a support of each.
constexpr double outer_guards = -4;
constexpr double inner_guards = 6;
/// Guards beyond these may lack neighbours, and are wholly bound to the other level.
constexpr double outer_bound = -2.5;
constexpr double inner_bound = 3.3;
/// Fine particles up to here may join a family.
constexpr double recruits = inner_guards + 1.5;
/// The guards need walls out to here.
constexpr double outer_walls = outer_guards - 4;
}  // namespace depths

/// Where each level is. A level's zone is a union of boxes, and holds the zones of all finer levels.
class Zones {
 public:
  struct Opening {
    std::string name;
    Box box;
  };

  Zones(const World& world, std::vector<RefinedBox> boxes, std::vector<Opening> openings, Log log);

  /// Throws for a box that is too small, or too close to another.
  void refuse_misfits() const;

  const std::vector<RefinedBox>& boxes() const { return boxes_; }
  std::size_t finest() const { return parts_.size() - 1; }
  double spacing(std::size_t level) const;
  /// In `depths`' measure, of a place in the scene's coordinates. The level is not the first.
  double depth(std::size_t level, const Vector& place) const;
  /// The boxes of a level, for `depth_in` of points.cl.
  Array device_boxes(std::size_t level, const Device& device) const;
  /// The same for rows of positions, which count from the origin.
  Array depths_of(std::size_t level, const Array& positions) const;
  std::size_t level_at(const Vector& place) const;
  /// Around the places that lie deeper than that. It is endless along periodic axes.
  Box bounds(std::size_t level, double least_depth) const;
  bool moves(std::size_t level) const;

  /// Puts one of the boxes so far from where the scene has it, unless an opening is in its way.
  void move(std::size_t box, const Vector& shift);
  /// The length of the way that the boxes of a level have gone, at most.
  double travel(std::size_t level) const;
  void keep(const State& state);

 private:
  struct Part {
    /// Of the scene's box that it is made for.
    std::size_t box;
    Vector center;
    Vector half_widths;
    bool follows;
  };

  void add_parts(std::size_t box);
  /// The part around a box. It goes all the way round a period that would leave only a narrow gap.
  Part part_around(std::size_t level, std::size_t box, const Box& bounds, bool follows) const;
  /// The gap between a part and a box, along the axis on which that is widest. It is negative if they meet.
  double gap(const Part& part, const Vector& shift, const Box& other) const;
  Vector shift_of(const Part& part) const { return part.follows ? shifts_[part.box] : Vector{}; }
  bool is_near(std::size_t level, const Part& part, const Vector& shift, const Opening& opening) const;

  const World& world_;
  std::vector<RefinedBox> boxes_;
  std::vector<Opening> openings_;
  Log log_;
  /// By level. The first has none, since it is everywhere.
  std::vector<std::vector<Part>> parts_;
  /// For each of the boxes.
  std::vector<Vector> shifts_;
  std::vector<double> travels_;
  std::vector<std::uint8_t> was_held_;
};

}  // namespace sphagnum
