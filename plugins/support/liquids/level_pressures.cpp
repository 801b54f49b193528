#include "level_pressures.hpp"

#include <sphagnum/internal/slices.hpp>
#include <sphagnum/support/cell_map.hpp>
#include <sphagnum/support/vectors.hpp>

namespace sphagnum {
namespace {

struct CoarseSample {
  Vector position;
  double pressure;
};

CellIndex<> cell_at(const Vector& position, double width) {
  const auto along = [&](std::size_t axis) {
    return static_cast<std::int64_t>(std::floor(position[axis] / width));
  };
  return {along(0), along(1), along(2)};
}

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
  const double width = 1.5 * *coarser.world.spacing;
  std::map<const Group*, std::vector<double>> pressures;
  for (const Group* fluid : level.of_kind(GroupKind::fluid)) {
    CellMap<std::vector<CoarseSample>> cells;
    for (const CoarseSample& sample :
         samples_near(coarser.group({fluid->name()}),
                      box_around(fluid->position().values()).merged(fluid->ranks), width))
      cells[cell_at(sample.position, width)].push_back(sample);
    const std::vector<Vector> positions = fluid->position().read_vectors();
    std::vector<double>& own = pressures[fluid] = std::vector<double>(positions.size());
    for_each_index({.count = positions.size(), .slice_length = 4096}, [&](std::size_t k) {
      const CellIndex<> middle = cell_at(positions[k], width);
      // The squared distance, and the pressure.
      std::pair nearest{std::numeric_limits<double>::infinity(), 0.0};
      for (int side = 0; side < 27; ++side) {
        const auto cell =
            cells.find({middle[0] + side % 3 - 1, middle[1] + side / 3 % 3 - 1, middle[2] + side / 9 - 1});
        if (cell == cells.end()) continue;
        for (const auto& [position, pressure] : cell->second) {
          const Vector offset = positions[k] - position;
          nearest =
              std::min(nearest, {squared_length(offset), pressure - background_pressure +
                                                             *fluid->rest_density * dot(gravity, offset)});
        }
      }
      own[k] = std::max(nearest.second, 0.0);
    });
  }
  return pressures;
}

}  // namespace sphagnum
