// Warns of openings that bring in more fluid than the walls can hold.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/diagnosis.hpp>

#include <sphagnum/support/basins.hpp>
#include "opening.hpp"

namespace sphagnum {

double Opening::inflow(double time) const {
  return condition_.inward_speeds(mouths_, time) / *context_.world.spacing;
}

void Opening::review() {
  const World& world = context_.world;
  std::vector<const Opening*> openings;
  for (const OpenBoundary* boundary : open_boundaries_of(context_)) {
    const auto* opening = dynamic_cast<const Opening*>(boundary);
    // Through any other, as much leaves as has to.
    if (opening == nullptr || !opening->options_.has("velocity")) return;
    openings.push_back(opening);
  }
  constexpr int intervals = 128;
  const double interval = (world.end_time - world.start_time) / intervals;
  // The particles gained by the end of each interval, and all that each opening has brought.
  std::vector<double> gains;
  std::map<const Opening*, double> brought;
  double gain = 0;
  for (int k = 0; k < intervals; ++k) {
    for (const Opening* opening : openings) {
      const double count = interval * opening->inflow(world.start_time + (k + 0.5) * interval);
      brought[opening] += std::max(count, 0.0);
      gain += count;
    }
    gains.push_back(gain);
  }
  // The greatest supplier speaks for all. Flows that are meant to balance differ by the rounding of their
  // widths.
  const double greatest_gain = std::ranges::max(gains);
  if (std::ranges::max(openings, {}, [&](const Opening* opening) { return brought[opening]; }) != this ||
      greatest_gain <= 0.1 * brought[this])
    return;

  std::vector<std::vector<Vector>> solids;
  for (const Group* solid : context_.select({{"wall"}, {"body"}})) {
    if (solid->kind() == GroupKind::wall && context_.solids().moves(*solid)) return;
    solids.push_back(solid->position().read_vectors());
  }
  // Each opening is plugged, so that it does not count as a hole.
  for (const Opening* opening : openings) {
    std::vector<Vector>& plug = solids.emplace_back();
    for (const std::size_t column : opening->columns_) {
      for (const double depth : {-0.5, -1.5}) plug.push_back(opening->face_.point(column, depth));
    }
  }
  const std::optional<Room> room =
      room_around(context_, face_.point(columns_[columns_.size() / 2], 1.5), solids);
  // With a domain, what runs over is meant to be removed.
  if (!room || (!room->is_closed && world.domain)) return;
  // The capacity is known only to a few per cent.
  const double spare = std::max(room->capacity - room->taken, 0.0);
  if (greatest_gain <= spare + 0.03 * room->capacity) return;
  const auto full =
      std::ranges::find_if(gains, [&](double gained) { return gained > spare; }) - gains.begin();
  const double volume = std::pow(*world.spacing, world.dimensions);
  context_.log(
      LogLevel::warning,
      fmt::format(
          "{0}: this opening would overfill the walls: {1:.3g} {3} flow in, but there is room for about "
          "{2:.3g} {3}. From about t = {4:.2g} s the fluid would {5}; add an 'outlet', lower the "
          "'velocity', or end the run sooner",
          options_.where().text(), greatest_gain * volume, spare * volume,
          world.dimensions == 2 ? "m2" : "m3",
          world.start_time + (static_cast<double>(full) + 0.5) * interval,
          room->is_closed ? "be compressed, and leak through the walls" : "run over their rim"));
}

}  // namespace sphagnum
