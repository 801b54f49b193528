#include "skin_choice.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace sphagnum {
namespace {

constexpr std::array candidate_skins{0.02, 0.03, 0.045, 0.06, 0.08, 0.1, 0.125,
                                     0.16, 0.2,  0.25,  0.32, 0.4,  0.5};

// Costs in visits of one neighbour, as measured on an H200 and on a CPU. The best skin goes with their root,
// so they need not be exact.

/// The launches and waits of a build, for each compute unit that idles meanwhile.
constexpr double build_overhead = 6e5;
constexpr double measuring_overhead = 1e5;
/// For each particle, and for each of its neighbours.
constexpr double sorting_cost = 80;
constexpr double measuring_cost = 10;
constexpr double listing_cost = 2.3;
/// Fewer particles than this for each compute unit take no less time.
constexpr double least_particles = 120;
/// The neighbours in other groups, as a share of those in the same.
constexpr double share_between = 0.2;

}  // namespace

void SkinChoice::note_measured(const ByKind& approach) {
  const double age = moves_ - built_at_;
  if (age > 0 && std::isfinite(approach.within + approach.between))
    rates_ = {approach.within / age, approach.between / age};
}

void SkinChoice::note_bound(double approach) {
  if (moves_ == built_at_) return;
  bound_rate_ = approach / (moves_ - built_at_);
  // Lists that are never measured must still learn that the flow has slowed.
  rates_ = {std::min(rates_.within, bound_rate_), std::min(rates_.between, bound_rate_)};
}

double SkinChoice::cost_of(const Load& load, const ByKind& skins, double period) const {
  const auto volume = [&](double skin) {
    const double reach = 1 + skin + load.padding;
    return reach * reach * (load.dimensions == 3 ? reach : 1);
  };
  const double loops = std::max(load.particles, least_particles * load.units) * load.neighbors *
                       (volume(skins.within) + share_between * volume(skins.between));
  // The share of a list's life that a move uses up, with a margin for a flow that speeds up.
  const double wear =
      std::min(1.1 * std::max(rates_.within / skins.within, rates_.between / skins.between), 1.0);
  const double builds = std::isfinite(period) ? std::ceil(period * wear) / period : wear;
  // Moves are measured whenever their bound has used up what was left of the thinner skin.
  const double doubt = bound_rate_ / std::min(skins.within, skins.between);
  const double measurements = doubt * period < 1 ? 0 : std::min(2 * doubt, 1.0);
  return loops +
         builds *
             (build_overhead * load.units + load.particles * (sorting_cost + listing_cost * load.neighbors)) +
         measurements * (measuring_overhead * load.units + load.particles * measuring_cost);
}

SkinChoice::ByKind SkinChoice::choose(const Load& load, bool is_forced) {
  if (is_forced && moves_ > forced_at_) {
    forced_period_ = moves_ - forced_at_;
    forced_at_ = moves_;
  }
  built_at_ = moves_;
  const double period = std::max(forced_period_, moves_ - forced_at_);
  ByKind best{candidate_skins[0], candidate_skins[0]};
  double least = cost_of(load, best, period);
  for (const double within : candidate_skins) {
    for (const double between : candidate_skins) {
      const double cost = cost_of(load, {within, between}, period);
      if (std::max(within, between) > load.thickest_skin || !(cost < least)) continue;
      least = cost;
      best = {within, between};
    }
  }
  return best;
}

void SkinChoice::keep(const State& state) {
  if (state.is_restoring() && !state.has("moves")) {
    *this = {};
    return;
  }
  state.keep("moves", moves_);
  state.keep("built_at", built_at_);
  state.keep("forced_at", forced_at_);
  state.keep("forced_period", forced_period_);
  state.keep("rate_within", rates_.within);
  state.keep("rate_between", rates_.between);
  state.keep("bound_rate", bound_rate_);
}

}  // namespace sphagnum
