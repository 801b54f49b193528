#include "level_costs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sphagnum/algorithm.hpp>
#include <sphagnum/elementwise.hpp>

#include "refinement/gathering.hpp"

namespace sphagnum {
namespace {

std::size_t count_between(const Group& group, const Zones& zones, std::size_t level, double least,
                          double greatest) {
  if (level == 0 || level > zones.finest()) return 0;
  if (group.size() == 0) return group.ranks.sum(group.size());
  const Array depths = zones.depths_of(level, group.position().values());
  return group.ranks.sum(compact(elementwise("depth > least && depth <= greatest",
                                             {{"depth", depths}, {"least", least}, {"greatest", greatest}}))
                             .size());
}

}  // namespace

double LevelCosts::Cost::work() const {
  // Most particles of solids are dry.
  return (static_cast<double>(fluid + guards) + static_cast<double>(solid) / 10) / step;
}

LevelCosts::LevelCosts(const Refinement& refinement) : dimensions_(refinement.scene.world.dimensions) {
  const Zones& zones = refinement.zones();
  for (const double step : refinement.expected_steps()) {
    const std::size_t level = levels_.size();
    const Context& context = *refinement.contexts[level];
    Cost& cost = levels_.emplace_back(zones.spacing(level), step);
    for (const Group* group : context.groups) {
      const bool is_fluid = group->kind() == GroupKind::fluid;
      const bool is_sorted_out = is_fluid && refinement.has_begun();
      const std::size_t own = group->ranks.sum(
          (is_sorted_out ? rows_without_guards(*group) : rows_on_level(*group, zones, level)).size());
      counts_[group->name()] += own;
      if (!is_fluid) {
        cost.solid += group->total();
        continue;
      }
      cost.fluid += own;
      cost.guards += is_sorted_out ? group->total() - own
                                   : count_between(*group, zones, level, depths::outer_guards, 0) +
                                         count_between(*group, zones, level + 1, 0, depths::inner_guards);
    }
  }
  double held = 0;
  double all = 0;
  for (const Group* group : refinement.scene.groups) {
    if (group->kind() == GroupKind::points) counts_[group->name()] = group->total();
    held += static_cast<double>(group->total());
    all += static_cast<double>(count(*group));
  }
  growth_ = all / std::max(held, 1.0);
}

std::string LevelCosts::notice() const {
  std::vector<std::string> parts;
  parts.reserve(levels_.size());
  for (const Cost& cost : levels_) parts.push_back(fmt::format("{} at {:g} m", cost.fluid, cost.spacing));
  return fmt::format("refined, the fluid starts with these particles: {}", fmt::join(parts, ", "));
}

std::string LevelCosts::description() const {
  double work = 0;
  Cost uniform{.step = levels_.back().step};
  for (const Cost& cost : levels_) {
    work += cost.work();
    uniform.fluid += static_cast<std::size_t>(static_cast<double>(cost.fluid) *
                                              std::pow(cost.spacing / levels_.back().spacing, dimensions_));
  }
  std::string text = "Levels\n";
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    const Cost& cost = levels_[level];
    text += fmt::format(
        "  level {}: spacing {:g} m, {} particles of fluid, {} guards and {} of solids, time step {:.4g} s, "
        "{:.0f} % of the cost\n",
        level, cost.spacing, cost.fluid, cost.guards, cost.solid, cost.step,
        100 * cost.work() / std::max(work, 1.0));
  }
  if (uniform.fluid == 0) return text;
  return text + fmt::format(
                    "  With the finest spacing everywhere, the fluid at the start would be {} particles, and "
                    "{:.3g} times the work\n",
                    uniform.fluid, uniform.work() / work);
}

}  // namespace sphagnum
