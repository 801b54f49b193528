#include "workload.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sphagnum/algorithm.hpp>

namespace sphagnum {
namespace {

/// Its counts are good to about 1 %.
constexpr std::size_t samples_for_rank = 10'000;

/// In visits of a fluid particle to a neighbour.
struct Costs {
  /// Of all work that does not grow with its lists: its step, sorting, building lists, and halos.
  double alone;
  double visit;
  double usual_visits;
};

/// Fitted to the processor time of each rank under `wcsph`. A solid's loops do about half of a fluid's
/// arithmetic, and most of a wall is dry.
Costs costs_of(GroupKind kind) {
  if (kind == GroupKind::wall) return {14, 0.5, 20};
  return kind == GroupKind::body ? Costs{100, 0.5, 50} : Costs{100, 1, 250};
}

/// One in each `stride`, and unevenly, or the sample could keep time with a lattice's rows.
std::vector<std::uint32_t> sampled_rows(std::size_t size, std::size_t stride) {
  std::vector<std::uint32_t> rows;
  for (std::size_t first = 0; first < size; first += stride) {
    const std::size_t row = first + first * 2'654'435'761U % 65521 % stride;
    if (row < size) rows.push_back(static_cast<std::uint32_t>(row));
  }
  return rows;
}

}  // namespace

Workload::Workload(const Groups& groups, Ranks ranks, const PairSearch* search) : ranks_(std::move(ranks)) {
  for (const Group* group : groups) {
    const std::size_t stride = group->total() / (samples_for_rank * ranks_.count()) + 1;
    Array rows(group->device(), sampled_rows(group->size(), stride));
    const Costs costs = costs_of(group->kind());
    std::vector<double> weights = search != nullptr ? search->visits(*group, rows).read_converted()
                                                    : std::vector(rows.size(), costs.usual_visits);
    for (double& weight : weights)
      weight = static_cast<double>(stride) * (costs.alone + costs.visit * weight);
    samples_.push_back({group, std::move(rows), std::move(weights)});
  }
}

double Workload::imbalance() const {
  double own = 0;
  for (const Sample& sample : samples_)
    own = std::accumulate(sample.weights.begin(), sample.weights.end(), own);
  const std::vector<double> all = ranks_.join(std::vector{own});
  const double sum = std::accumulate(all.begin(), all.end(), 0.0);
  return sum > 0 ? std::ranges::max(all) * static_cast<double>(all.size()) / sum : 1;
}

std::vector<Workload::Point> Workload::points() const {
  std::vector<Point> points;
  for (const auto& [group, rows, weights] : samples_) {
    const std::vector<double> places = gather(group->position().values(), rows).read_converted();
    for (std::size_t k = 0; k < weights.size(); ++k) {
      Vector place{};
      std::copy_n(&places[k * static_cast<std::size_t>(group->dimensions())], group->dimensions(),
                  place.begin());
      // The search will report one that is not.
      if (std::isfinite(place[0] + place[1] + place[2])) points.push_back({place, weights[k]});
    }
  }
  return points;
}

}  // namespace sphagnum
