#include "parts.hpp"

#include <algorithm>
#include <sphagnum/internal/slices.hpp>
#include <sphagnum/support/vectors.hpp>

#include "adapters/internals.hpp"
#include "parallel/boxes.hpp"

namespace sphagnum {
namespace {

constexpr const char* shape_note = "_shape";

}  // namespace

bool is_filled_in_parts(const Context& context, const Group& group, const Region& region) {
  return (group.kind() == GroupKind::fluid || group.kind() == GroupKind::points) &&
         !context.solids().moves(group) && std::ranges::all_of(region.fill, &Shape::fills_parts);
}

Box box_around(std::span<const Vector> points) {
  const auto around_slice = [&](const Slice& slice) {
    Box part = Box::none();
    for (std::size_t k = slice.first; k < slice.end; ++k) widen(part, points[k]);
    return part;
  };
  Box box = Box::none();
  for (const Box& part : map_slices({points.size()}, around_slice)) box.take_in(part);
  return box;
}

std::vector<Vector> points_of_others(const Context& context, std::span<const Vector> offered,
                                     std::span<const PointRun> runs, std::span<const Vector> own,
                                     double distance) {
  const Ranks& ranks = context.ranks;
  const std::vector<Box> boxes = ranks.join(std::vector{widened(box_around(own), distance, Scalar::float64)});
  std::vector<std::vector<std::uint32_t>> rows(ranks.count());
  for (std::size_t rank = 0; rank < ranks.count(); ++rank) {
    if (rank == ranks.index() || boxes[rank].is_empty()) continue;
    for (const PointRun& run : runs) {
      if (!overlap(run.box, boxes[rank], context.world)) continue;
      for (std::size_t k = run.first; k < run.first + run.count; ++k) {
        if (overlap({offered[k], offered[k]}, boxes[rank], context.world))
          rows[rank].push_back(static_cast<std::uint32_t>(k));
      }
    }
  }
  const Routes routes(context.device, ranks, rows);
  Shipment shipment;
  shipment.add(std::as_bytes(offered), sizeof(Vector), routes);
  shipment.send(ranks);
  std::vector<Vector> points(routes.arrivals());
  std::ranges::copy(shipment.arrived(0), std::as_writable_bytes(std::span(points)).begin());
  return points;
}

void note_shape(Shape::Particles& particles, std::size_t shape) {
  particles.fields[shape_note].assign(particles.positions.size(), static_cast<double>(shape));
}

void number_part(const Ranks& ranks, Filling& filling, std::size_t shapes) {
  std::vector<std::int32_t> counts(shapes);
  for (const double shape : filling.fields[shape_note]) ++counts[static_cast<std::size_t>(shape)];
  filling.fields.erase(shape_note);
  counts = ranks.join(std::move(counts));
  std::int32_t next = 0;
  for (std::size_t shape = 0; shape < shapes; ++shape) {
    for (std::size_t rank = 0; rank < ranks.count(); ++rank) {
      const std::int32_t count = counts[rank * shapes + shape];
      for (std::int32_t k = 0; rank == ranks.index() && k < count; ++k) filling.ids.push_back(next + k);
      next += count;
    }
  }
}

void partition_groups(Context& context, const Scene& scene, const std::string& record) {
  const Ranks& ranks = context.ranks;
  if (ranks.first(record) != record)
    throw InputError({scene.name},
                     "the ranks have read different scenes; give all the same files and options");
  // A halo holds records, whose layout differs between the two forms.
  if (ranks.any(context.lanes() == 1) && context.lanes() > 1)
    throw InputError({}, "some ranks have a GPU and others a CPU; choose one kind with --device");
  Groups groups = context.groups;
  for (const auto& entry : context.internals().buffers) groups.push_back(&entry.second.buffer.particles);
  context.internals().partition.emplace(context.world, context.ranks, std::move(groups));
}

}  // namespace sphagnum
