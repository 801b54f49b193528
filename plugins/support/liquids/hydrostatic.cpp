#include <sphagnum/support/hydrostatic.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace sphagnum {
namespace {

/// The connected parts of a set of particles. They fall into cells a little wider than the spacing, and cells
/// that touch are connected. Runs of cells along x are joined as wholes, which keeps it quick for millions.
class Bodies {
 public:
  Bodies(const World& world, const Ranks& ranks, const std::vector<std::vector<double>>& positions)
      : world_(world), cell_(1.05 * *world.spacing) {
    std::vector<std::uint64_t> cells;
    std::vector<std::array<std::uint64_t, 2>> seams;
    for (const std::vector<double>& group : positions) {
      for (std::size_t first = 0; first < group.size(); first += world.axes()) {
        const std::span point(&group[first], world.axes());
        cells.push_back(cell_of(point));
        for (std::size_t axis = 0; axis < world.axes(); ++axis) {
          if (world.period(axis) == 0 ||
              point[axis] + world.origin.at(axis) > world.periodic.min.at(axis) + cell_)
            continue;
          std::vector<double> image(point.begin(), point.end());
          image[axis] += world.period(axis);
          seams.push_back({cell_of(point), cells.emplace_back(cell_of(image))});
        }
      }
    }
    if (!std::ranges::is_sorted(cells)) std::ranges::stable_sort(cells);
    for (const std::uint64_t cell : cells) add_run(cell, cell);
    std::vector<Run> all = ranks.join(std::exchange(runs_, {}));
    std::ranges::sort(all, {}, &Run::first);
    for (const Run& run : all) add_run(run.first, run.last);
    for (const auto& [cell, image] : ranks.join(std::move(seams))) join(run_from(cell), run_from(image));
    for (std::size_t k = 0; k < runs_.size(); ++k) {
      for (const std::uint64_t step : {row, layer - row, layer, layer + row}) {
        for (std::size_t other = run_from(runs_[k].first + step - 1);
             other < runs_.size() && runs_[other].first <= runs_[k].last + step + 1; ++other)
          join(k, other);
      }
    }
  }

  /// The numbers that stand for all bodies, on any rank.
  std::vector<std::size_t> all() {
    std::vector<std::size_t> roots;
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      if (root(run) == run) roots.push_back(run);
    }
    return roots;
  }
  std::size_t body_of(std::span<const double> point) { return root(run_from(cell_of(point))); }

 private:
  struct Run {
    std::uint64_t first;
    std::uint64_t last;
    std::size_t parent;
  };
  static constexpr std::uint64_t row = std::uint64_t{1} << 21U;
  static constexpr std::uint64_t layer = row * row;

  void add_run(std::uint64_t first, std::uint64_t last) {
    if (runs_.empty() || first > runs_.back().last + 1) runs_.push_back({first, last, runs_.size()});
    runs_.back().last = std::max(runs_.back().last, last);
  }
  std::uint64_t cell_of(std::span<const double> point) const {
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
  for (const Group* fluid : fluids) pressures.emplace_back(fluid->size());
  if (strength == 0 || fluids.empty()) return pressures;

  std::vector<std::vector<double>> positions;
  for (const Group* fluid : fluids) positions.push_back(fluid->position().read());
  const Ranks& ranks = fluids[0]->ranks;
  Bodies bodies(world, ranks, positions);
  std::map<std::size_t, Layers> layers;
  for (const std::size_t number : bodies.all()) layers[number];
  // Heights and depths are in spacings.
  const auto for_each_particle = [&](const auto& visit) {
    for (std::size_t group = 0; group < fluids.size(); ++group) {
      for (std::size_t k = 0; k < pressures[group].size(); ++k) {
        const auto point = std::span(positions[group]).subspan(k * world.axes(), world.axes());
        const double height = -std::inner_product(point.begin(), point.end(), gravity.begin(), 0.0) /
                              (strength * *world.spacing);
        visit(layers[bodies.body_of(point)], height, *fluids[group]->rest_density, pressures[group][k]);
      }
    }
  };
  for_each_particle([](Layers& body, double height, double, double&) {
    body.top = std::max(body.top, height + 0.5);
    body.bottom = std::min(body.bottom, height);
  });
  merge_heights(ranks, layers);
  for_each_particle(
      [](Layers& body, double height, double density, double&) { body.add(body.top - height, density); });
  merge_sums(ranks, layers);
  for (auto& entry : layers) entry.second.finish();
  for_each_particle([&](Layers& body, double height, double, double& pressure) {
    pressure = strength * *world.spacing * body.load(body.top - height);
  });
  return pressures;
}

}  // namespace sphagnum
