#include "level_pressures.hpp"

#include <sphagnum/internal/near_index.hpp>
#include <sphagnum/internal/slices.hpp>
#include <sphagnum/support/vectors.hpp>

namespace sphagnum {
namespace {

struct CoarseSample {
  Vector position;
  double pressure;
};

/// Those of all ranks that lie in or near a box.
std::vector<CoarseSample> samples_near(const Group& fluid, const Box& box, double margin) {
  const std::vector<Vector> positions = fluid.position().read_vectors();
  const std::vector<double> pressures = fluid.field("pressure").read();
  std::vector<CoarseSample> samples;
  for (std::size_t k = 0; k < positions.size(); ++k) {
    bool is_near = true;
    for (std::size_t axis = 0; axis < 3; ++axis)
      is_near = is_near && positions[k][axis] > box.min[axis] - margin &&
                positions[k][axis] < box.max[axis] + margin;
    if (is_near) samples.push_back({positions[k], pressures[k]});
  }
  return fluid.ranks.join(std::move(samples));
}

}  // namespace

std::map<const Group*, std::vector<double>> pressures_from(const Context& coarser, const Context& level,
                                                           double background_pressure) {
  const World& world = level.world;
  Vector gravity = world.gravity;
  for (std::size_t axis = 0; axis < 3; ++axis) gravity[axis] = world.period(axis) > 0 ? 0 : gravity[axis];
  const double reach = 2 * *coarser.world.spacing;
  std::map<const Group*, std::vector<double>> pressures;
  for (const Group* fluid : level.of_kind(GroupKind::fluid)) {
    const std::vector<CoarseSample> samples = samples_near(
        coarser.group({fluid->name()}), box_around(fluid->position().values()).merged(fluid->ranks), reach);
    std::vector<NearIndex::Entry> entries;
    entries.reserve(samples.size());
    for (std::uint32_t k = 0; k < samples.size(); ++k) entries.emplace_back(samples[k].position, k);
    const NearIndex index(world, entries, reach);
    const std::vector<Vector> positions = fluid->position().read_vectors();
    std::vector<double>& own = pressures[fluid] = std::vector<double>(positions.size());
    for_each_index({.count = positions.size(), .slice_length = 4096}, [&](std::size_t k) {
      // The squared distance, and the pressure.
      std::pair nearest{std::numeric_limits<double>::infinity(), 0.0};
      index.for_each_near(positions[k], reach, [&](std::uint32_t sample, const Vector& offset) {
        const double pressure =
            samples[sample].pressure - background_pressure - *fluid->rest_density * dot(gravity, offset);
        nearest = std::min(nearest, {squared_length(offset), pressure});
      });
      own[k] = std::max(nearest.second, 0.0);
    });
  }
  return pressures;
}

}  // namespace sphagnum
