#include "zones.hpp"

#include <fmt/format.h>

#include <sphagnum/support/vectors.hpp>

#include "embedded/kernels/core/refinement/depths.cl.hpp"
#include "embedded/kernels/core/refinement/points.cl.hpp"
#include "kernel_arguments.hpp"

namespace sphagnum {
namespace {

// All in spacings of the level that is outside the zone.

/// So that the whole of a scene's box is fine, although particles change their level late.
constexpr double rim = 1;
/// From the edge of a zone to that of the next coarser one. The families there need children so far in.
constexpr double margin = 10;
/// One support.
constexpr double least_width = 4;
/// Between two boxes, so that their guards do not meet.
constexpr double least_gap = 8;
/// An opening is so far outside a zone, or else so deep in it.
constexpr double opening_outside = 5;
constexpr double opening_inside = 8;

/// It is finite in single precision.
constexpr double endless_width = 1e30;

Box grown(Box box, double distance) {
  const Vector growth{distance, distance, distance};
  return {box.min - growth, box.max + growth};
}

bool holds(const Box& outer, const Box& inner) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (inner.min[axis] < outer.min[axis] || inner.max[axis] > outer.max[axis]) return false;
  }
  return true;
}

}  // namespace

Zones::Zones(const World& world, std::vector<RefinedBox> boxes, std::vector<Opening> openings, Log log)
    : world_(world),
      boxes_(std::move(boxes)),
      openings_(std::move(openings)),
      log_(std::move(log)),
      parts_(std::ranges::max(boxes_, {}, &RefinedBox::levels).levels + 1),
      shifts_(boxes_.size()),
      travels_(boxes_.size()),
      was_held_(boxes_.size()) {
  for (std::size_t box = 0; box < boxes_.size(); ++box) add_parts(box);
}

double Zones::spacing(std::size_t level) const {
  return std::ldexp(*world_.spacing, -static_cast<int>(level));
}

Zones::Part Zones::part_around(std::size_t level, std::size_t box, const Box& bounds, bool follows) const {
  Part part{box, (bounds.min + bounds.max) / 2, (bounds.max - bounds.min) / 2, follows};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double period = world_.period(axis);
    if (axis >= world_.axes() ||
        (period > 0 && period - 2 * part.half_widths[axis] < least_width * spacing(level - 1)))
      part.half_widths[axis] = endless_width;
  }
  return part;
}

void Zones::add_parts(std::size_t box) {
  const RefinedBox& given = boxes_[box];
  // The bounds of each part, and whether it follows.
  std::vector<std::pair<Box, bool>> parts{
      {grown(given.box, rim * spacing(given.levels - 1)), given.follow.has_value()}};
  for (std::size_t level = given.levels; level > 0; --level) {
    std::vector<bool> is_taken(openings_.size());
    // A zone that grows for one opening may come near another.
    for (std::size_t k = 0; k < openings_.size(); ++k) {
      const Opening& opening = openings_[k];
      const auto reaches = [&](const auto& part) {
        return is_near(level, part_around(level, box, part.first, false), {}, opening);
      };
      const auto near = std::ranges::find_if(parts, reaches);
      if (is_taken[k] || near == parts.end()) continue;
      is_taken[k] = true;
      const Box needed = grown(opening.box, opening_inside * spacing(level - 1));
      if (!holds(near->first, opening.box)) {
        log_(LogLevel::info,
             fmt::format("{}: level {} comes near the opening '{}', and so takes in all of it",
                         given.where.text(), level, opening.name));
      }
      if (near->second) {
        parts.emplace_back(needed, false);
      } else {
        near->first.take_in(needed);
      }
      k = static_cast<std::size_t>(-1);
    }
    for (auto& [bounds, follows] : parts) {
      parts_[level].push_back(part_around(level, box, bounds, follows));
      bounds = grown(bounds, margin * spacing(level - 1));
    }
  }
}

double Zones::gap(const Part& part, const Vector& shift, const Box& other) const {
  const Vector apart = world_.separation(part.center + shift, (other.min + other.max) / 2);
  double widest = -endless_width;
  for (std::size_t axis = 0; axis < world_.axes(); ++axis)
    widest = std::max(
        widest, std::abs(apart[axis]) - part.half_widths[axis] - (other.max[axis] - other.min[axis]) / 2);
  return widest;
}

bool Zones::is_near(std::size_t level, const Part& part, const Vector& shift, const Opening& opening) const {
  return gap(part, shift, opening.box) < opening_outside * spacing(level - 1);
}

void Zones::refuse_misfits() const {
  for (std::size_t k = 0; k < boxes_.size(); ++k) {
    const auto& [box, levels, follow, where] = boxes_[k];
    for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
      const double width = box.max[axis] - box.min[axis];
      const double least = least_width * spacing(levels - 1);
      if (width >= (1 - 1e-6) * least) continue;
      throw InputError(where,
                       fmt::format("this box is too small: it is {:.3g} m along {}, which is {:.2g} of "
                                   "its particles; make it {:.3g} m or more, or give it more 'levels'",
                                   width, axis_names(3)[axis], width / spacing(levels), least));
    }
    for (const RefinedBox& other : std::span(boxes_).first(k)) {
      const bool is_nested = (other.levels < levels && holds(other.box, box)) ||
                             (levels < other.levels && holds(box, other.box));
      const Part own{k, (box.min + box.max) / 2, (box.max - box.min) / 2, false};
      const double apart = gap(own, {}, other.box);
      const double least = least_gap * spacing(std::min(levels, other.levels) - 1);
      if (is_nested || follow || other.follow || apart >= (1 - 1e-6) * least) continue;
      throw InputError(
          where, fmt::format("this box is too close to the one at {}: {}; join them into one box, or leave "
                             "{:.3g} m or more between them. A box may also lie within one of fewer 'levels'",
                             other.where.text(),
                             apart > 0 ? fmt::format("they are {:.3g} m apart", apart) : "they meet", least));
    }
  }
}

double Zones::depth(std::size_t level, const Vector& place) const {
  double deepest = -endless_width;
  for (const Part& part : parts_[level])
    deepest = std::max(deepest, -gap(part, shift_of(part), {place, place}));
  return deepest / spacing(level - 1);
}

Array Zones::device_boxes(std::size_t level, const Device& device) const {
  std::vector<double> rows;
  for (const Part& part : parts_[level]) {
    for (const Vector& row : {part.center + shift_of(part) - world_.origin, part.half_widths})
      rows.insert(rows.end(), {row[0], row[1], row[2], 0});
  }
  Array boxes(device, world_.real, rows.size() / 4, 4);
  boxes.write_converted(rows);
  return boxes;
}

Array Zones::depths_of(std::size_t level, const Array& positions) const {
  const Device& device = positions.device();
  const Array boxes = device_boxes(level, device);
  Array found(device, world_.real, positions.size());
  Kernel(device, {embedded::points_cl, embedded::depths_cl}, "find_depths", kernel_defines(world_))
      .launch(positions.size(), {{"count", positions.size()},
                                 {"positions", positions},
                                 {"box_count", parts_[level].size()},
                                 {"boxes", boxes},
                                 {"period", listed(world_.periods())},
                                 {"spacing", spacing(level - 1)},
                                 {"depths", found}});
  return found;
}

std::size_t Zones::level_at(const Vector& place) const {
  std::size_t level = 0;
  while (level < finest() && depth(level + 1, place) > 0) ++level;
  return level;
}

Box Zones::bounds(std::size_t level, double least_depth) const {
  Box all = Box::none();
  for (Part part : parts_[level]) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (world_.period(axis) > 0) part.half_widths[axis] = endless_width;
    }
    const Vector center = part.center + shift_of(part);
    all.take_in(
        grown({center - part.half_widths, center + part.half_widths}, -least_depth * spacing(level - 1)));
  }
  return all;
}

bool Zones::moves(std::size_t level) const { return std::ranges::any_of(parts_[level], &Part::follows); }

void Zones::move(std::size_t box, const Vector& shift) {
  for (const Opening& opening : openings_) {
    for (std::size_t level = level_at((opening.box.min + opening.box.max) / 2) + 1; level <= finest();
         ++level) {
      const auto is_stopped = [&](const Part& part) {
        return part.box == box && part.follows && is_near(level, part, shift, opening);
      };
      if (std::ranges::none_of(parts_[level], is_stopped)) continue;
      if (std::exchange(was_held_[box], 1) > 0) return;
      return log_(LogLevel::warning,
                  fmt::format("{}: this box has come near the opening '{}', and waits there while '{}' moves "
                              "on; move the opening farther away",
                              boxes_[box].where.text(), opening.name, boxes_[box].follow->value));
    }
  }
  // A box that has waited catches up in strides that the guards can follow.
  const Vector way = world_.separation(shift, shifts_[box]);
  const double stride = std::min(length(way), spacing(boxes_[box].levels));
  if (stride > 0) shifts_[box] = shifts_[box] + stride / length(way) * way;
  travels_[box] += stride;
}

double Zones::travel(std::size_t level) const {
  double sum = 0;
  for (const Part& part : parts_[level]) sum += part.follows ? travels_[part.box] : 0;
  return sum;
}

void Zones::keep(const State& state) {
  std::vector<double> shifts;
  for (const Vector& shift : shifts_) shifts.insert(shifts.end(), shift.begin(), shift.end());
  state.keep("shifts", shifts);
  for (std::size_t k = 0; k < shifts.size(); ++k) shifts_.at(k / 3).at(k % 3) = shifts[k];
  state.keep("travels", travels_);
  state.keep("was_held", was_held_);
}

}  // namespace sphagnum
