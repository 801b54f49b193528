#include "hydrostatic.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace sphagnum {
namespace {

/// The connected parts of a set of particles. They fall into cells a little wider than the spacing, and cells
/// that touch are connected. Runs of cells along x are joined as wholes, which keeps it quick for millions.
class Bodies {
 public:
  Bodies(const World& world, const std::vector<std::vector<double>>& positions)
      : world_(world), cell_(1.05 * *world.spacing) {
    std::vector<std::uint64_t> cells;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> seams;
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
          seams.emplace_back(cell_of(point), cells.emplace_back(cell_of(image)));
        }
      }
    }
    if (!std::ranges::is_sorted(cells)) std::ranges::stable_sort(cells);
    for (const std::uint64_t cell : cells) {
      if (runs_.empty() || cell > runs_.back().last + 1) runs_.push_back({cell, cell, runs_.size()});
      runs_.back().last = cell;
    }
    for (const auto& [cell, image] : seams) join(run_from(cell), run_from(image));
    for (std::size_t k = 0; k < runs_.size(); ++k) {
      for (const std::uint64_t step : {row, layer - row, layer, layer + row}) {
        for (std::size_t other = run_from(runs_[k].first + step - 1);
             other < runs_.size() && runs_[other].first <= runs_[k].last + step + 1; ++other)
          join(k, other);
      }
    }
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
  /// First the sum of the particles' densities; then the mean.
  std::vector<double> densities;
  std::vector<double> counts;
  /// The sum of the mean densities of the layers above.
  std::vector<double> above;

  void add(double depth, double density) {
    const auto layer = static_cast<std::size_t>(depth);
    densities.resize(std::max(densities.size(), layer + 1));
    counts.resize(densities.size());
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
  Bodies bodies(world, positions);
  std::map<std::size_t, Layers> layers;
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
  for_each_particle(
      [](Layers& body, double height, double, double&) { body.top = std::max(body.top, height + 0.5); });
  for_each_particle(
      [](Layers& body, double height, double density, double&) { body.add(body.top - height, density); });
  for (auto& entry : layers) entry.second.finish();
  for_each_particle([&](Layers& body, double height, double, double& pressure) {
    pressure = strength * *world.spacing * body.load(body.top - height);
  });
  return pressures;
}

}  // namespace sphagnum
