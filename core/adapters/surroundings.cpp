#include <algorithm>
#include <sphagnum/surroundings.hpp>

#include "parallel/boxes.hpp"
#include "parallel/shipment.hpp"

namespace sphagnum {

struct Surroundings::Plan {
  Ranks ranks;
  Routes routes;
};

Surroundings::Surroundings(const Context& context, const Array& points, const Box& box, double distance) {
  const Ranks& ranks = context.ranks;
  if (!ranks.is_split()) return;
  const World& world = context.world;
  // With room for the rounding of distances, and of a shift by a period.
  const double margin = 1.001 * distance + 1e-6 * std::ranges::max(world.periods());
  const Box own = box_around(points);
  std::vector<std::vector<std::uint32_t>> rows;
  for (const Box& wanted : ranks.join(std::vector{widened(box, margin, world.real)}))
    rows.push_back(rows_in_box(points, own, wanted, world));
  plan_ = std::make_shared<const Plan>(ranks, Routes(context.device, ranks, rows));
}

Array Surroundings::rows_of(const Array& values) const {
  if (!plan_) return values.copy();
  Shipment shipment;
  shipment.add(values, plan_->routes);
  shipment.send(plan_->ranks);
  Array rows(values.device(), values.scalar(), plan_->routes.arrivals(), values.components());
  rows.write_bytes(0, shipment.arrived(0));
  return rows;
}

}  // namespace sphagnum
