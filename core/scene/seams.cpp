#include "seams.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "parts.hpp"

namespace sphagnum {
namespace {

/// In spacings. It lets a scene round a period such as 2 pi, and is less than a flow disturbs its particles.
constexpr double seam_slack = 0.05;

}  // namespace

Seams::Seams(const Context& context, const Scene& scene) : context_(context), scene_(scene) {
  const World& world = context.world;
  // A trial at a coarser spacing is only timed, and without fluid nothing can pass through a gap.
  if (!world.spacing || world.spacing != scene.world.spacing || context.of_kind(GroupKind::fluid).empty())
    return;
  for (std::size_t axis = 0; axis < world.axes(); ++axis) {
    if (std::abs(std::remainder(world.period(axis) / *world.spacing, 1)) > seam_slack) axes_.push_back(axis);
  }
}

void Seams::lengthen(Rows& rows, const Row& row, const Ends& ends) {
  Ends& known = rows.try_emplace(row, ends).first->second;
  known.low = std::min(known.low, ends.low);
  known.high = std::max(known.high, ends.high);
}

void Seams::add(const Group& group, std::span<const Vector> positions) {
  if (axes_.empty() || group.kind() == GroupKind::points || group.kind() == GroupKind::deformable) return;
  const World& world = context_.world;
  const auto index = std::ranges::find(context_.groups, &group) - context_.groups.begin();
  // Fluids continue one another, and so do walls. A body meets only itself.
  const std::int64_t family = group.kind() == GroupKind::body   ? index
                              : group.kind() == GroupKind::wall ? -1
                                                                : -2;
  const Box box = box_around(positions).merged(group.ranks);
  for (const std::size_t axis : axes_) {
    // The shape as a whole is moved into the range.
    const double period = world.period(axis);
    const double middle = (box.min.at(axis) + box.max.at(axis)) / 2;
    const double shift = period * std::floor((middle - world.periodic.min.at(axis)) / period);
    for (const Vector& point : positions) {
      // The offset keeps the usual lattices off the edges of the cells.
      const auto cell = [&](std::size_t turn) {
        return std::llround(point.at((axis + turn) % 3) / *world.spacing - 0.263);
      };
      const double place = point.at(axis) - shift;
      lengthen(rows_, {static_cast<std::int64_t>(axis), family, cell(1), cell(2)},
               {place, place, static_cast<std::size_t>(index)});
    }
  }
}

void Seams::refuse_misfits() const {
  if (axes_.empty()) return;
  const World& world = context_.world;
  struct AxisStretch {
    Row row;
    Ends ends;
  };
  std::vector<AxisStretch> stretches;
  stretches.reserve(rows_.size());
  for (const auto& [row, ends] : rows_) stretches.push_back({row, ends});
  Rows rows;
  for (const AxisStretch& stretch : context_.ranks.join(std::move(stretches)))
    lengthen(rows, stretch.row, stretch.ends);

  const double spacing = *world.spacing;
  for (const auto& [row, ends] : rows) {
    const auto axis = static_cast<std::size_t>(row[0]);
    const double period = world.period(axis);
    const double gap = (period - (ends.high - ends.low)) / spacing - 1;
    // With room for another particle between them, the ends do not meet.
    if (std::abs(gap) <= seam_slack || gap >= 1) continue;
    const std::string name = axis_names(3)[axis];
    const double count = std::max(std::round(period / spacing), 1.0);
    const double start = world.periodic.min.at(axis);
    throw InputError(scene_.root.find("periodic")->find(name)->where(),
                     fmt::format("the period along {} is {:.6g} spacings, so '{}' has {} of {:.2g} spacings "
                                 "where its ends meet; make "
                                 "the 'spacing' {:.9g}, or the range [{:.9g}, {:.9g}] and the shapes as long",
                                 name, period / spacing, context_.groups[ends.group]->name(),
                                 gap > 0 ? "a gap" : "an overlap", std::abs(gap), period / count, start,
                                 start + count * spacing));
  }
}

}  // namespace sphagnum
