#include "post_mortem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "energy_source.hpp"
#include "run_state.hpp"
#include "runtime/scoped_transform.hpp"

namespace sphagnum {
namespace {

constexpr const char* last_good_folder = "last_good";

/// Whether the rate of a vector is so great that a value which is not finite may be an overflow, and no fault
/// of its own.
bool has_huge_rate(const Context& context) {
  bool is_huge = false;
  for (const Group* group : context.internals().energy_model.groups) {
    for (const Field* field : group->fields()) {
      if (field->declaration().role != FieldRole::rate || field->declaration().type != FieldType::vector)
        continue;
      for (const double value : field->read()) is_huge = is_huge || std::abs(value) > 1e6;
    }
  }
  return context.ranks.any(is_huge);
}

}  // namespace

PostMortem::PostMortem(Context& context, Pipeline& pipeline, const Location& scene)
    : context_(context), pipeline_(pipeline) {
  context.output.claim(last_good_folder, scene);
}

void PostMortem::keep(const State& state) const {
  keep_run(context_, pipeline_, state);
  // They count as output, for their tables, but are the only such stages that steer the run.
  for (const auto& [name, boundary] : context_.internals().open_boundaries)
    boundary->keep(state.part("boundaries").part(name));
}

Snapshot PostMortem::take() const {
  Snapshot snapshot;
  keep(State::saving(snapshot));
  return snapshot;
}

void PostMortem::restore(const Snapshot& snapshot) const { keep(State::restoring(snapshot)); }

void PostMortem::watch() {
  // The levels of a refined scene are not replayed.
  if (is_refined(context_)) return pipeline_.forget_stops(context_.time);
  const Clock::time_point begin = Clock::now();
  if (!context_.ranks.any(begin >= (recent_ ? next_ : affordable_))) return;
  earlier_ = std::exchange(recent_, {});
  pipeline_.forget_stops(earlier_ ? recent_time_ : context_.time);
  recent_ = take();
  recent_time_ = context_.time;
  const Clock::duration price = 200 * (Clock::now() - begin);
  next_ = begin + std::max<Clock::duration>(price, std::chrono::seconds(10));
  // A few may be had on credit, but a host that changes something in each step must not pay for one in each.
  paid_ = std::max(paid_, begin) + price;
  affordable_ = paid_ - 8 * price;
}

std::optional<Fault> PostMortem::find_fault(std::int64_t failed_step, std::optional<Snapshot>& good) const {
  restore(*recent_);
  // What a stage spoils after one step shows only in the next.
  while (pipeline_.last_step() < failed_step - 2) pipeline_.replay_step({});
  std::optional<Fault> fault = scan_for_fault(model_of(context_), "something outside the scene's stages");
  const auto look = [&](const std::string& stage) {
    if (!fault) fault = scan_for_fault(model_of(context_), stage);
  };
  while (!fault && pipeline_.last_step() < failed_step) {
    good.reset();
    good = take();
    const bool is_last = pipeline_.last_step() + 1 == failed_step;
    // Kernels that trace faults round differently, so the steps before keep their own.
    std::optional<ScopedTransform<FaultTrace>> trace;
    if (is_last) trace.emplace(model_of(context_));
    try {
      context_.ranks.together([&] { pipeline_.replay_step(look); });
    } catch (const Error&) {
      if (!is_last && !fault) throw;
    }
    if (std::optional<Fault> traced = is_last ? (*trace)->first_fault() : std::nullopt) fault = traced;
    if (is_last) break;
  }
  return fault;
}

std::string PostMortem::write_state() const {
  const auto& write_group = context_.internals().registry.write_group;
  if (!write_group || !context_.output.has_begun()) return {};
  std::filesystem::path path;
  for (const Group* group : context_.groups) {
    for (std::size_t rank = 0; rank < context_.ranks.count(); ++rank) {
      path = context_.output.add(fmt::format("{}/{}{}.vtp", last_good_folder, group->name(),
                                             context_.ranks.is_split() ? fmt::format(".rank{}", rank) : ""));
      if (rank == context_.ranks.index()) write_group(path, *group, context_.world);
    }
  }
  return fmt::format("\nThe last good state, of step {} at t = {:.9g} s, is in '{}'.", context_.steps,
                     context_.time, path.parent_path().string());
}

std::string PostMortem::explain(std::int64_t failed_step) {
  if (context_.ranks.any(!recent_)) return {};
  std::optional<Snapshot> good;
  const std::optional<Fault> fault = find_fault(failed_step, good);
  if (good) restore(*good);
  std::optional<EnergySource> source;
  if (good && (!fault || has_huge_rate(context_))) {
    restore(earlier_ ? *earlier_ : *recent_);
    source = find_energy_source(context_, pipeline_, failed_step);
    restore(*good);
  }
  std::string text;
  if (source && (source->names_term || !fault)) {
    text = "\n" + source->text;
  } else if (fault) {
    const std::vector<std::int32_t> ids = fault->group->id().values().read<std::int32_t>();
    const auto index = static_cast<std::size_t>(std::ranges::find(ids, fault->id) - ids.begin());
    std::string particle =
        context_.ranks.first(index < ids.size() ? context_.describe_particle(*fault->group, index) : "");
    if (particle.empty()) particle = fmt::format("particle {} of '{}'", fault->id, fault->group->name());
    text = fmt::format("\nA replay shows where it began: in step {}, {}, for {}.", fault->step, fault->what,
                       particle);
  }
  return good ? text + write_state() : text;
}

}  // namespace sphagnum
