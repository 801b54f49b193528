#include <sphagnum/support/hydrostatic.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include <sphagnum/internal/host_vectors.hpp>
#include <sphagnum/internal/slices.hpp>
#include <sphagnum/support/connected_parts.hpp>

namespace sphagnum {
namespace {

/// One body of fluid, in layers of one spacing from its top down, since it may hold fluids of several
/// densities.
struct Layers {
  double top = -std::numeric_limits<double>::infinity();
  double bottom = std::numeric_limits<double>::infinity();
  /// First the sum of the particles' densities; then the mean.
  std::vector<double> densities;
  std::vector<double> counts;
  /// The sum of the mean densities of the layers above.
  std::vector<double> above;

  void add(double depth, double density) {
    const auto layer = static_cast<std::size_t>(depth);

    densities[layer] += density;
    ++counts[layer];
  }
  void finish() {
    for (std::size_t k = 0; k < densities.size(); ++k) {
      densities[k] = counts[k] > 0 ? densities[k] / counts[k] : densities[k - 1];
      above.push_back(k == 0 ? 0 : above[k - 1] + densities[k - 1]);
    }
  }
  double load(double depth) const {
    const auto layer = static_cast<std::size_t>(depth);
    return above[layer] + (depth - std::floor(depth)) * densities[layer];
  }
};

/// Particles of one group that follow one another, and belong to one body. Heights are in spacings.
struct Sequence {
  Layers* body;
  std::size_t first;
  std::size_t end;
  double highest;
  double lowest;
};

std::vector<Sequence> sequences_in(const Slice& slice, const HostVectors& positions,
                                   const ConnectedParts& bodies, std::map<std::size_t, Layers>& layers,
                                   std::span<const double> heights) {
  std::vector<Sequence> sequences;
  std::size_t run = 0;
  std::size_t last_body = 0;
  for (std::size_t k = slice.first; k < slice.end; ++k) {
    const std::size_t body = bodies.part_of(positions[k], run);
    if (sequences.empty() || body != last_body)
      sequences.push_back({&layers.at(body), k, k, heights[k], heights[k]});
    last_body = body;
    Sequence& sequence = sequences.back();
    ++sequence.end;
    sequence.highest = std::max(sequence.highest, heights[k]);
    sequence.lowest = std::min(sequence.lowest, heights[k]);
  }
  return sequences;
}

/// Makes room for the layers of each body, which may reach into other ranks.
void merge_heights(const Ranks& ranks, std::map<std::size_t, Layers>& layers) {
  std::vector<double> bounds;
  for (const auto& [number, body] : layers) bounds.insert(bounds.end(), {body.top, -body.bottom});
  bounds = ranks.max(std::move(bounds));
  auto next = bounds.begin();
  for (auto& [number, body] : layers) {
    body.top = *next++;
    body.bottom = -*next++;
    body.counts.resize(static_cast<std::size_t>(body.top - body.bottom) + 1);
    body.densities.resize(body.counts.size());
  }
}

void merge_sums(const Ranks& ranks, std::map<std::size_t, Layers>& layers) {
  for (const auto member : {&Layers::densities, &Layers::counts}) {
    std::vector<double> sums;
    for (const auto& [number, body] : layers) std::ranges::copy(body.*member, std::back_inserter(sums));
    sums = ranks.sum(std::move(sums));
    auto next = sums.begin();
    for (auto& [number, body] : layers) {
      for (double& sum : body.*member) sum = *next++;
    }
  }
}

}  // namespace

std::vector<std::vector<double>> hydrostatic_pressures(const World& world, const Groups& fluids) {
  Vector gravity = world.gravity;
  for (std::size_t axis = 0; axis < 3; ++axis)
    gravity.at(axis) = world.period(axis) > 0 ? 0 : gravity.at(axis);
  const double strength = std::hypot(gravity[0], gravity[1], gravity[2]);
  std::vector<std::vector<double>> pressures;
  for (const Group* fluid : fluids) pressures.push_back(large_vector<double>(fluid->size()));
  if (strength == 0 || fluids.empty()) return pressures;

  std::vector<HostVectors> positions;
  positions.reserve(fluids.size());
  for (const Group* fluid : fluids) positions.emplace_back(fluid->position());
  const Ranks& ranks = fluids[0]->ranks;
  const ConnectedParts bodies(world, ranks, positions);
  std::map<std::size_t, Layers> layers;
  for (const std::size_t number : bodies.all()) layers[number];

  // Until the last loop, `pressures` holds the particles' heights, in spacings.
  std::vector<std::vector<Sequence>> sequences(fluids.size());
  for (std::size_t group = 0; group < fluids.size(); ++group) {
    std::vector<double>& heights = pressures[group];
    for_each_index({heights.size()}, [&](std::size_t k) {
      const Vector point = positions[group][k];
      heights[k] =
          -std::inner_product(point.begin(), point.begin() + world.dimensions, gravity.begin(), 0.0) /
          (strength * *world.spacing);
    });
    sequences[group] = concatenated(map_slices({heights.size()}, [&](const Slice& slice) {
      return sequences_in(slice, positions[group], bodies, layers, heights);
    }));
    for (const Sequence& sequence : sequences[group]) {
      sequence.body->top = std::max(sequence.body->top, sequence.highest + 0.5);
      sequence.body->bottom = std::min(sequence.body->bottom, sequence.lowest);
    }
  }
  const auto for_each_particle = [&](const auto& visit) {
    for (std::size_t group = 0; group < fluids.size(); ++group) {
      for (const Sequence& sequence : sequences[group]) {
        for (std::size_t k = sequence.first; k < sequence.end; ++k)
          visit(*sequence.body, *fluids[group]->rest_density, pressures[group][k]);
      }
    }
  };
  merge_heights(ranks, layers);
  for_each_particle(
      [](Layers& body, double density, double height) { body.add(body.top - height, density); });
  merge_sums(ranks, layers);
  for (auto& entry : layers) entry.second.finish();
  for_each_particle([&](const Layers& body, double, double& value) {
    value = strength * *world.spacing * body.load(body.top - value);
  });
  return pressures;
}

}  // namespace sphagnum
