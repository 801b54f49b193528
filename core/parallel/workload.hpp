#pragma once
#include <sphagnum/options.hpp>
#include <sphagnum/pair_search.hpp>

namespace sphagnum {

/// What a step costs this rank, from a sample of its particles. It counts neighbours rather than seconds, so
/// that the boxes, and with them the bits of a run, never depend on timing.
class Workload {
 public:
  struct Point {
    Vector place;
    /// Of all the particles that it stands for.
    double weight;
  };

  /// Collective. The search must be up to date; without one, each particle has the usual cost of its kind.
  Workload(const Groups& groups, Ranks ranks, const PairSearch* search);

  /// The busiest rank over the mean. Collective.
  double imbalance() const;
  /// The groups must be as they were.
  std::vector<Point> points() const;

 private:
  struct Sample {
    const Group* group;
    Array rows;
    std::vector<double> weights;
  };

  Ranks ranks_;
  std::vector<Sample> samples_;
};

}  // namespace sphagnum
