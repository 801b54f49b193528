#include <sphagnum/support/density_watch.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/elementwise.hpp>
#include <sphagnum/internal/group_notes.hpp>
#include <utility>

namespace sphagnum {
namespace {

/// Five times what a weakly compressible scheme aims at.
constexpr double tolerated_error = 0.05;
/// More than a blow at the expected speed does to a gas that stiffens.
constexpr double tolerated_in_gas = 0.8;
/// Counting waits for the device, so it is not done in each step while there are strays.
constexpr std::int64_t steps_between_counts = 16;

void keep_unless_zero(const State& state, const std::string& name, double& error) {
  if (state.is_restoring()) error = 0;
  if (state.is_restoring() ? state.has(name) : error > 0) state.keep(name, error);
}

}  // namespace

DensityWatch::DensityWatch(const Context& context, ProgramScheme& scheme,
                           std::size_t particles_for_each_stray)
    : context_(context), particles_for_each_stray_(particles_for_each_stray) {
  // The excess is zero in a sound run, and a maximum of zero costs no atomic operation.
  for (Group* fluid : scheme.moved()) {
    const GroupNotes& notes = notes_on(context, *fluid);
    // A gas with its true stiffness may have any density.
    if (notes.is_gas && notes.own_state) continue;
    const double tolerated = notes.is_gas ? tolerated_in_gas : tolerated_error;
    const std::string excess =
        fmt::format("max(abs(i.density * (1 / i.rest_density) - 1) - {}, 0)", tolerated);
    watched_.push_back({fluid, &scheme.watch({fluid}, excess), tolerated});
  }
}

bool DensityWatch::is_widespread(Watched& watched) const {
  if (context_.steps < watched.next_count && context_.time < context_.world.end_time) return false;
  watched.next_count = context_.steps + steps_between_counts;
  const Group& fluid = *watched.fluid;
  const std::size_t strays = fluid.total() / particles_for_each_stray_;
  if (strays == 0) return true;
  const std::string is_off =
      fmt::format("abs(density * {} - 1) > {}", 1 / *fluid.rest_density, watched.tolerated);
  return fluid.ranks.sum(
             compact(elementwise(is_off, {{"density", fluid.field("density").values()}})).size()) > strays;
}

void DensityWatch::look() {
  for (Watched& watched : watched_) {
    const double excess = *watched.excess;
    if (excess <= 0) continue;
    double& noted = notes_on(context_, *watched.fluid).density_error;
    noted = std::max(noted, watched.tolerated + excess);
    if (!watched.has_warned && !is_widespread(watched)) continue;
    watched.greatest_error = std::max(watched.greatest_error, watched.tolerated + excess);
    if (std::exchange(watched.has_warned, true)) continue;
    context_.log(
        LogLevel::warning,
        fmt::format("step {}, t = {:.9g} s: the density error of '{}' is {:.3g} %, beyond the {:g} % of a "
                    "nearly incompressible flow. Raise 'sound_speed', or look for what squeezes or "
                    "shakes the fluid",
                    context_.steps, context_.time, watched.fluid->name(), 100 * (watched.tolerated + excess),
                    100 * watched.tolerated));
  }
}

void DensityWatch::report_greatest() const {
  for (const Watched& watched : watched_) {
    if (watched.greatest_error == 0) continue;
    context_.log(LogLevel::info, fmt::format("the density of '{}' was off by up to {:.3g} %",
                                             watched.fluid->name(), 100 * watched.greatest_error));
  }
}

void DensityWatch::keep(const State& state) {
  for (Watched& watched : watched_) {
    const std::string& name = watched.fluid->name();
    keep_unless_zero(state, name, watched.greatest_error);
    // No group's name starts with a dot.
    keep_unless_zero(state, ".strays_" + name, notes_on(context_, *watched.fluid).density_error);
  }
}

}  // namespace sphagnum
