#include <sphagnum/support/hydrostatic.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include <sphagnum/internal/host_vectors.hpp>
#include <sphagnum/internal/slices.hpp>

namespace sphagnum {
namespace {

/// The connected parts of a set of particles. They fall into cells a little wider than the spacing, and cells
/// that touch are connected. Runs of cells along x are joined as wholes, which keeps it quick for millions.
class Bodies {
 public:
  Bodies(const World& world, const Ranks& ranks, std::span<const HostVectors> positions)
      : world_(world), cell_(1.05 * *world.spacing) {
    std::vector<Run> own;
    std::vector<Seam> seams;
    for (const HostVectors& points : positions) {
      for (const Cells& cells :
           map_slices({points.size()}, [&](const Slice& slice) { return cells_of(points, slice); })) {
        own.insert(own.end(), cells.runs.begin(), cells.runs.end());
        seams.insert(seams.end(), cells.seams.begin(), cells.seams.end());
      }
    }
    runs_ = merged(ranks.join(merged(std::move(own))));
    for (const auto& [cell, image] : ranks.join(std::move(seams))) join(run_from(cell), run_from(image));
    for (std::size_t k = 0; k < runs_.size(); ++k) {
      for (const std::uint64_t step : {row, layer - row, layer, layer + row}) {
        for (std::size_t other = run_from(runs_[k].first + step - 1);
             other < runs_.size() && runs_[other].first <= runs_[k].last + step + 1; ++other)
          join(k, other);
      }
    }
    for (std::size_t run = 0; run < runs_.size(); ++run) runs_[run].parent = root(run);
  }

  /// The numbers that stand for all bodies, on any rank.
  std::vector<std::size_t> all() const {
    std::vector<std::size_t> roots;
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      if (runs_[run].parent == run) roots.push_back(run);
    }
    return roots;
  }
  /// `run` is a guess at the run of cells that holds the point, and is corrected.
  std::size_t body_of(const Vector& point, std::size_t& run) const {
    const std::uint64_t cell = cell_of(point);
    if (cell < runs_[run].first || cell > runs_[run].last) run = run_from(cell);
    return runs_[run].parent;
  }

 private:
  struct Run {
    std::uint64_t first;
    std::uint64_t last;
    std::size_t parent = 0;
  };
  /// A cell at a periodic edge, and its image beyond the other edge.
  using Seam = std::array<std::uint64_t, 2>;
  struct Cells {
    /// In any order, and they may overlap.
    std::vector<Run> runs;
    std::vector<Seam> seams;
  };
  static constexpr std::uint64_t row = std::uint64_t{1} << 21U;
  static constexpr std::uint64_t layer = row * row;

  Cells cells_of(const HostVectors& points, const Slice& slice) const {
    Cells cells;
    std::vector<Run>& runs = cells.runs;
    for (std::size_t k = slice.first; k < slice.end; ++k) {
      const Vector point = points[k];
      const std::uint64_t cell = cell_of(point);
      if (runs.empty() || cell < runs.back().first || cell > runs.back().last + 1)
        runs.push_back({cell, cell});
      runs.back().last = std::max(runs.back().last, cell);
      for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
        if (world_.period(axis) == 0 ||
            point[axis] + world_.origin.at(axis) > world_.periodic.min.at(axis) + cell_)
          continue;
        Vector image = point;
        image[axis] += world_.period(axis);
        cells.seams.push_back({cell, cell_of(image)});
      }
    }
    for (const auto& [cell, image] : cells.seams) runs.push_back({image, image});
    return cells;
  }
  /// The same cells in the fewest runs, in order. Each run is its own parent.
  static std::vector<Run> merged(std::vector<Run> runs) {
    std::ranges::sort(runs, {}, &Run::first);
    std::vector<Run> fewest;
    for (const Run& run : runs) {
      if (fewest.empty() || run.first > fewest.back().last + 1)
        fewest.push_back({run.first, run.last, fewest.size()});
      fewest.back().last = std::max(fewest.back().last, run.last);
    }
    return fewest;
  }
  std::uint64_t cell_of(const Vector& point) const {
    std::uint64_t cell = 0;
    for (std::size_t axis = world_.axes(); axis-- > 0;) {
      cell =
          cell * row + static_cast<std::uint64_t>(std::clamp(point[axis] / cell_ + 0x1p20, 2.0, 0x1p21 - 3));
    }
    return cell;
  }
  std::size_t run_from(std::uint64_t cell) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(runs_, cell, {}, &Run::last) - runs_.begin());
  }
  std::size_t root(std::size_t run) {
    while (runs_[run].parent != run) run = runs_[run].parent = runs_[runs_[run].parent].parent;
    return run;
  }
  void join(std::size_t first, std::size_t second) {
    const std::size_t parent = root(second);
    runs_[root(first)].parent = parent;
  }

  const World& world_;
  double cell_;
  std::vector<Run> runs_;
};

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

std::vector<Sequence> sequences_in(const Slice& slice, const HostVectors& positions, const Bodies& bodies,
                                   std::map<std::size_t, Layers>& layers, std::span<const double> heights) {
  std::vector<Sequence> sequences;
  std::size_t run = 0;
  std::size_t last_body = 0;
  for (std::size_t k = slice.first; k < slice.end; ++k) {
    const std::size_t body = bodies.body_of(positions[k], run);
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
  const Bodies bodies(world, ranks, positions);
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
