#include <sphagnum/support/hydrostatic.hpp>

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <ranges>
#include <set>
#include <utility>

#include <sphagnum/internal/host_vectors.hpp>
#include <sphagnum/internal/slices.hpp>
#include <sphagnum/support/connected_parts.hpp>
#include <sphagnum/support/vectors.hpp>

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
  /// That of other bodies, in the same measure.
  double load_on_top = 0;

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
  double load_at(double height) const {
    const double depth = std::clamp(top - height, 0.0, static_cast<double>(densities.size()));
    const std::size_t layer = std::min(static_cast<std::size_t>(depth), densities.size() - 1);
    return load_on_top + above[layer] + (depth - static_cast<double>(layer)) * densities[layer];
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

std::vector<HostVectors> positions_of(const Groups& fluids) {
  std::vector<HostVectors> positions;
  positions.reserve(fluids.size());
  for (const Group* fluid : fluids) positions.emplace_back(fluid->position());
  return positions;
}

/// Fluids that share their layers.
struct Strata {
  /// `up` is a spacing long.
  Strata(const World& world, const Groups& of_fluids, const Vector& up)
      : fluids(of_fluids), positions(positions_of(fluids)), bodies(world, fluids[0]->ranks, positions) {
    for (const std::size_t number : bodies.all()) layers[number];
    for (std::size_t group = 0; group < fluids.size(); ++group) {
      std::vector<double>& own = heights.emplace_back(large_vector<double>(fluids[group]->size()));
      for_each_index({own.size()},
                     [&](std::size_t k) { own[k] = dot(positions[group][k], up) / squared_length(up); });
      sequences.push_back(concatenated(map_slices({own.size()}, [&](const Slice& slice) {
        return sequences_in(slice, positions[group], bodies, layers, own);
      })));
      for (const Sequence& sequence : sequences[group]) {
        sequence.body->top = std::max(sequence.body->top, sequence.highest + 0.5);
        sequence.body->bottom = std::min(sequence.body->bottom, sequence.lowest);
      }
    }
    merge_heights(fluids[0]->ranks, layers);
    for_each_particle([&](Layers& body, std::size_t group, std::size_t k) {
      body.add(body.top - heights[group][k], *fluids[group]->rest_density);
    });
  }

  void finish() {
    merge_sums(fluids[0]->ranks, layers);
    for (auto& entry : layers) entry.second.finish();
  }

  template <class Visit>
  void for_each_particle(const Visit& visit) {
    for (std::size_t group = 0; group < fluids.size(); ++group) {
      for (const Sequence& sequence : sequences[group]) {
        for (std::size_t k = sequence.first; k < sequence.end; ++k) visit(*sequence.body, group, k);
      }
    }
  }

  const Groups& fluids;
  std::vector<HostVectors> positions;
  ConnectedParts bodies;
  std::map<std::size_t, Layers> layers;
  /// For each fluid. Heights are in spacings.
  std::vector<std::vector<double>> heights;
  std::vector<std::vector<Sequence>> sequences;
};

/// A body of a lighter phase that has one of a denser phase just above or just below it.
struct Touch {
  std::size_t light_phase;
  std::size_t light_body;
  std::size_t dense_phase;
  std::size_t dense_body;
  /// 1 for above, and 0 for below.
  std::size_t is_covered;

  auto operator<=>(const Touch&) const = default;
};

std::set<Touch> touches_among(const std::deque<Strata>& phases, const Vector& up) {
  std::set<Touch> own;
  for (std::size_t light = 1; light < phases.size(); ++light) {
    for (const HostVectors& positions : phases[light].positions) {
      std::size_t run = 0;
      for (std::size_t k = 0; k < positions.size(); ++k) {
        for (std::size_t side = 0; side < 2 * light; ++side) {
          const Vector beside = positions[k] + (side % 2 == 1 ? 1.5 : -1.5) * up;
          if (const std::optional<std::size_t> body = phases[side / 2].bodies.part_at(beside))
            own.insert({light, phases[light].bodies.part_of(positions[k], run), side / 2, *body, side % 2});
        }
      }
    }
  }
  const std::vector<Touch> all = phases[0].fluids[0]->ranks.join(std::vector(own.begin(), own.end()));
  return {all.begin(), all.end()};
}

/// A bubble has the same body above and below it.
bool is_bubble(const std::set<Touch>& touches, Touch touch) {
  touch.is_covered = 1 - touch.is_covered;
  return touches.contains(touch);
}

/// The liquid beside a bubble begins to sink, and so weighs less on what is below. If that is left out, the
/// vessel rings.
void lighten_layers(std::deque<Strata>& phases, const std::set<Touch>& touches) {
  std::map<const Layers*, Layers*> surroundings;
  for (const Touch& touch : touches) {
    if (!is_bubble(touches, touch)) continue;
    surroundings[&phases[touch.light_phase].layers.at(touch.light_body)] =
        &phases[touch.dense_phase].layers.at(touch.dense_body);
  }
  for (Strata& phase : phases) {
    phase.for_each_particle([&](const Layers& body, std::size_t group, std::size_t k) {
      const auto around = surroundings.find(&body);
      if (around == surroundings.end()) return;
      Layers& dense = *around->second;
      const double height = phase.heights[group][k];
      if (height < dense.top && height > dense.bottom)
        dense.add(dense.top - height, *phase.fluids[group]->rest_density);
    });
  }
}

/// From the highest body on, gives each the load of one that it touches.
void pass_loads_on(std::deque<Strata>& phases, const std::set<Touch>& touches) {
  struct Neighbor {
    Layers* body;
    /// At which the two have the same pressure.
    double height;
  };
  std::map<const Layers*, std::vector<Neighbor>> neighbors;
  for (const Touch& touch : touches) {
    Layers& light = phases[touch.light_phase].layers.at(touch.light_body);
    Layers& dense = phases[touch.dense_phase].layers.at(touch.dense_body);
    const double middle = is_bubble(touches, touch) ? 0.5 : static_cast<double>(touch.is_covered);
    neighbors[&dense].push_back({&light, std::lerp(light.bottom - 0.5, light.top, middle)});
    neighbors[&light].push_back({&dense, dense.top});
  }
  std::vector<Layers*> bodies;
  for (Strata& phase : phases) {
    for (auto& entry : phase.layers) bodies.push_back(&entry.second);
  }
  // Of two that reach the same height, the lighter is the open one.
  std::ranges::reverse(bodies);
  std::ranges::stable_sort(bodies, std::greater(), [](const Layers* body) { return std::round(body->top); });
  std::set<const Layers*> reached;
  for (const Layers* highest : bodies) {
    if (!reached.insert(highest).second) continue;
    for (std::deque<const Layers*> next{highest}; !next.empty(); next.pop_front()) {
      for (const auto& [body, height] : neighbors[next.front()]) {
        if (!reached.insert(body).second) continue;
        body->load_on_top = next.front()->load_at(height) - body->load_at(height);
        next.push_back(body);
      }
    }
  }
}

}  // namespace

std::map<const Group*, std::vector<double>> hydrostatic_pressures(const World& world,
                                                                  std::span<const Groups> phases) {
  Vector gravity = world.gravity;
  for (std::size_t axis = 0; axis < 3; ++axis)
    gravity.at(axis) = world.period(axis) > 0 ? 0 : gravity.at(axis);
  std::map<const Group*, std::vector<double>> pressures;
  if (length(gravity) == 0) {
    for (const Group* fluid : phases | std::views::join)
      pressures[fluid] = large_vector<double>(fluid->size());
    return pressures;
  }
  const Vector up = -*world.spacing / length(gravity) * gravity;
  std::deque<Strata> layered;
  for (const Groups& fluids : phases) {
    if (!fluids.empty()) layered.emplace_back(world, fluids, up);
  }
  const std::set<Touch> touches = layered.size() > 1 ? touches_among(layered, up) : std::set<Touch>{};
  if (!touches.empty()) lighten_layers(layered, touches);
  for (Strata& phase : layered) phase.finish();
  pass_loads_on(layered, touches);
  const double weight = length(gravity) * *world.spacing;
  for (Strata& phase : layered) {
    // Each height gives its place to the pressure.
    phase.for_each_particle([&](const Layers& body, std::size_t group, std::size_t k) {
      phase.heights[group][k] = weight * body.load_at(phase.heights[group][k]);
    });
    for (std::size_t group = 0; group < phase.fluids.size(); ++group)
      pressures[phase.fluids[group]] = std::move(phase.heights[group]);
  }
  return pressures;
}

std::vector<std::vector<double>> hydrostatic_pressures(const World& world, const Groups& fluids) {
  std::map<const Group*, std::vector<double>> by_fluid = hydrostatic_pressures(world, std::span(&fluids, 1));
  std::vector<std::vector<double>> pressures;
  pressures.reserve(fluids.size());
  for (const Group* fluid : fluids) pressures.push_back(std::move(by_fluid.at(fluid)));
  return pressures;
}

}  // namespace sphagnum
