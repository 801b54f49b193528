#include "clusters.hpp"

#include <queue>
#include <sphagnum/internal/near_index.hpp>

namespace sphagnum {
namespace {

// In coarse spacings from a cluster's centre. The corners of a cube are at 0.43, and of a square at 0.35.

/// A child that is so much farther than those looks for another to change places with.
constexpr double snug_slack = 0.23;
/// No particle joins from farther, or stays.
constexpr double joining_reach = 1.15;
/// A cut cell has half of a parent's mass or more, and is left as it is.
constexpr double least_share = 0.45;

constexpr std::int32_t is_free = -1;
constexpr std::int32_t is_absent = -2;

class Regrouping {
 public:
  Regrouping(const EdgeSite& site, std::span<const Relative> particles, std::vector<Children>& clusters)
      : site_(site),
        periods_(site.world.periods()),
        spacing_(site.spacing()),
        snug_reach_(std::sqrt(site.world.dimensions) / 4 + snug_slack),
        particles_(particles),
        clusters_(clusters),
        cluster_of_(particles.size(), is_absent) {
    for (std::size_t cluster = 0; cluster < clusters.size(); ++cluster) {
      for (const std::uint32_t child : clusters[cluster])
        cluster_of_[child] = static_cast<std::int32_t>(cluster);
      const Bulk bulk = bulk_of(clusters[cluster], particles, periods_);
      states_.push_back({bulk, site.depth(bulk.center)});
    }
  }

  bool run(std::span<const std::uint32_t> free) {
    for (const std::uint32_t particle : free) set_free(particle);
    for (std::uint32_t cluster = 0; cluster < clusters_.size(); ++cluster) review(cluster);
    // From the edge inwards, so that what a cluster lacks is passed on to where particles are free.
    while (!tasks_.empty()) {
      const Task task = tasks_.top();
      tasks_.pop();
      task.is_seed ? seed(task.index) : fill_up(task.index);
    }
    for (std::uint32_t cluster = 0; cluster < clusters_.size(); ++cluster) tighten(cluster);
    return has_changed_;
  }

 private:
  struct ClusterState {
    Bulk bulk;
    double depth = 0;
    /// It has been filled up, and gives no child away.
    bool is_settled = false;
  };

  struct Task {
    /// In fine layers. Within one, a sweep along the diagonal packs a lattice without gaps.
    double layer;
    double along;
    bool is_seed;
    std::uint32_t index;

    bool operator<(const Task& other) const {
      return std::tie(other.layer, other.along) < std::tie(layer, along);
    }
  };

  void add_task(const Vector& place, double depth, bool is_seed, std::uint32_t index) {
    tasks_.push({std::floor(2 * depth), place[0] + 1.1 * place[1] + 1.2 * place[2], is_seed, index});
  }

  double squared_distance(std::uint32_t particle, const Vector& place) const {
    return squared_length(offset_between(particles_[particle].position, place, periods_)) /
           (spacing_ * spacing_);
  }

  const NearIndex& index() {
    if (index_) return *index_;
    std::vector<NearIndex::Entry> entries;
    for (std::uint32_t k = 0; k < particles_.size(); ++k) {
      if (cluster_of_[k] != is_absent) entries.emplace_back(particles_[k].position, k);
    }
    return index_.emplace(site_.world, entries, joining_reach * spacing_);
  }

  void set_free(std::uint32_t particle) {
    cluster_of_[particle] = is_free;
    const Vector& place = particles_[particle].position;
    if (const double depth = site_.depth(place); depth < depths::inner_guards)
      add_task(place, depth, true, particle);
  }

  void move(std::uint32_t particle, std::int32_t cluster) {
    const std::int32_t last = std::exchange(cluster_of_[particle], cluster);
    has_changed_ = true;
    if (last >= 0) clusters_[static_cast<std::size_t>(last)].remove(particle);
    if (cluster >= 0) clusters_[static_cast<std::size_t>(cluster)].add(particle);
    for (const std::int32_t changed : {last, cluster}) {
      const auto place = static_cast<std::size_t>(changed);
      if (changed >= 0) states_[place].bulk = bulk_of(clusters_[place], particles_, periods_);
    }
  }

  void ask_for_more(std::uint32_t cluster) {
    add_task(states_[cluster].bulk.center, states_[cluster].depth, false, cluster);
  }

  void review(std::uint32_t cluster) {
    bool has_lost = false;
    for (const std::uint32_t child : Children(clusters_[cluster])) {
      if (squared_distance(child, states_[cluster].bulk.center) < joining_reach * joining_reach) continue;
      move(child, is_free);
      set_free(child);
      has_lost = true;
    }
    if (has_lost || states_[cluster].bulk.mass < least_share * site_.parent_mass) ask_for_more(cluster);
  }

  bool has_room(std::size_t cluster, std::uint32_t particle) const {
    return !clusters_[cluster].is_full() &&
           states_[cluster].bulk.mass + particles_[particle].mass / 2 < site_.parent_mass;
  }

  void seed(std::uint32_t particle) {
    if (cluster_of_[particle] != is_free) return;
    const auto cluster = static_cast<std::uint32_t>(clusters_.size());
    clusters_.emplace_back();
    states_.push_back({.depth = site_.depth(particles_[particle].position)});
    move(particle, static_cast<std::int32_t>(cluster));
    fill_up(cluster);
  }

  /// Takes the nearest particles that are free, or in a cluster that lies deeper or is a mere fragment.
  void fill_up(std::uint32_t cluster) {
    if (clusters_[cluster].empty() || std::exchange(states_[cluster].is_settled, true)) return;
    candidates_.clear();
    index().for_each_near(states_[cluster].bulk.center, joining_reach * spacing_,
                          [&](std::uint32_t particle, const Vector& /*offset*/) {
                            const std::int32_t other = cluster_of_[particle];
                            if (std::cmp_equal(other, cluster)) return;
                            const ClusterState* state =
                                other == is_free ? nullptr : &states_[static_cast<std::size_t>(other)];
                            if (state == nullptr || state->bulk.mass < least_share * site_.parent_mass ||
                                (!state->is_settled && state->depth > states_[cluster].depth))
                              candidates_.push_back(particle);
                          });
    while (!candidates_.empty()) {
      const std::uint32_t nearest = std::ranges::min(candidates_, {}, [&](std::uint32_t particle) {
        return squared_distance(particle, states_[cluster].bulk.center);
      });
      if (!has_room(cluster, nearest)) return;
      std::erase(candidates_, nearest);
      const std::int32_t giver = cluster_of_[nearest];
      move(nearest, static_cast<std::int32_t>(cluster));
      if (giver >= 0) ask_for_more(static_cast<std::uint32_t>(giver));
    }
  }

  /// Swaps each far child with the particle for which that lowers the sum of the squared distances most.
  void tighten(std::uint32_t cluster) {
    for (const std::uint32_t child : Children(clusters_[cluster])) {
      const Vector center = states_[cluster].bulk.center;
      const double own = squared_distance(child, center);
      if (own < snug_reach_ * snug_reach_) continue;
      const bool may_be_free = site_.depth(particles_[child].position) > depths::inner_guards;
      std::pair<double, std::uint32_t> best{0.02, child};
      // One that lies farther out would seldom gain.
      index().for_each_near(
          center, std::min(std::sqrt(own), joining_reach) * spacing_,
          [&](std::uint32_t particle, const Vector& offset) {
            const std::int32_t other = cluster_of_[particle];
            if (std::cmp_equal(other, cluster) || (other == is_free && !may_be_free)) return;
            double gain = own - squared_length(offset) / (spacing_ * spacing_);
            if (other >= 0) {
              const Vector& other_center = states_[static_cast<std::size_t>(other)].bulk.center;
              gain += squared_distance(particle, other_center) - squared_distance(child, other_center);
            }
            if (gain > best.first) best = {gain, particle};
          });
      if (best.second == child) continue;
      const std::int32_t other = cluster_of_[best.second];
      move(child, is_free);
      move(best.second, static_cast<std::int32_t>(cluster));
      move(child, other);
    }
  }

  const EdgeSite& site_;
  Vector periods_;
  double spacing_;
  double snug_reach_;
  std::span<const Relative> particles_;
  std::vector<Children>& clusters_;
  std::vector<ClusterState> states_;
  std::vector<std::int32_t> cluster_of_;
  std::priority_queue<Task> tasks_;
  std::optional<NearIndex> index_;
  std::vector<std::uint32_t> candidates_;
  bool has_changed_ = false;
};

}  // namespace

Bulk bulk_of(const Children& children, std::span<const Relative> particles, const Vector& periods) {
  if (children.empty()) return {};
  const Vector& first = particles[*children.begin()].position;
  Bulk bulk;
  for (const std::uint32_t child : children) {
    bulk.mass += particles[child].mass;
    bulk.center =
        bulk.center + particles[child].mass * offset_between(particles[child].position, first, periods);
  }
  return {bulk.mass, first + bulk.center / bulk.mass};
}

bool regroup(const EdgeSite& site, std::span<const Relative> particles, std::span<const std::uint32_t> free,
             std::vector<Children>& clusters) {
  return Regrouping(site, particles, clusters).run(free);
}

}  // namespace sphagnum
