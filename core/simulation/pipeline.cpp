#include "pipeline.hpp"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "refinement.hpp"

namespace sphagnum {

void Pipeline::run_stage(StageSlot& slot) {
  slot.last_step = context_.steps;
  if (slot.stage->every > 0.0) slot.next_time = next_multiple(context_.time, *slot.stage->every);
  if (refinement != nullptr) {
    if (refinement->is_repeated(slot) || (slot.phase == Phase::output && !context_.output.is_open())) return;
    refinement->prepare_for(slot);
  }
  if (slot.phase != Phase::output) {
    const Device::Timer timer(context_.device, slot.name);
    slot.stage->run();
    if (replay_ && *replay_) (*replay_)(fmt::format("the stage '{}' ({})", slot.name, slot.where.text()));
  } else if (context_.output.is_open() && !replay_) {
    is_writing_ = true;
    const auto begin = std::chrono::steady_clock::now();
    const double compiled = context_.device.compile_seconds();
    slot.stage->run();
    slot.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count() -
                    (context_.device.compile_seconds() - compiled);
    is_writing_ = false;
  }
}

void Pipeline::run_stages(const std::function<bool(const StageSlot&)>& is_chosen,
                          const std::set<const Field*>& needed, bool takes_samples) {
  const auto is_sampled = [&](const StageSlot& slot) {
    const int interval = slot.stage->steps_between_samples;
    return takes_samples && !replay_ && interval > 0 && context_.steps % interval == 0;
  };
  std::vector<const Field*> read;
  for (const StageSlot& slot : stages_.slots) {
    if (is_sampled(slot)) read.insert(read.end(), slot.stage->reads.begin(), slot.stage->reads.end());
  }
  std::vector<bool> runs(stages_.slots.size());
  const auto add = [&](std::size_t k) {
    runs[k] = true;
    read.insert(read.end(), stages_.slots[k].stage->reads.begin(), stages_.slots[k].stage->reads.end());
  };
  for (std::size_t k = 1; k < stages_.slots.size(); ++k) {
    if (is_chosen(stages_.slots[k])) add(k);
  }
  for (std::size_t k = stages_.slots.size(); k-- > 1;) {
    const auto is_needed = [&](const Field* field) {
      return needed.contains(field) || std::ranges::count(read, field) > 0;
    };
    if (stages_.slots[k].phase == Phase::analysis &&
        std::ranges::any_of(stages_.slots[k].stage->writes, is_needed))
      add(k);
  }
  // Physics first, since it may change the state that the others look at.
  for (const bool is_physics : {true, false}) {
    for (std::size_t k = 1; k < stages_.slots.size(); ++k) {
      StageSlot& slot = stages_.slots[k];
      if ((slot.phase == Phase::physics) != is_physics) continue;
      if (is_sampled(slot) && refinement != nullptr) refinement->prepare_for(slot);
      if (is_sampled(slot)) slot.stage->sample();
      if (runs[k]) run_stage(slot);
    }
  }
}

void Pipeline::exchange_particles() {
  if (refinement != nullptr) return;
  for (const auto& [name, boundary] : context_.internals().open_boundaries) boundary->exchange();
}

void Pipeline::start(const std::optional<State>& saved) {
  context_.internals().solids->place(context_.time);
  if (refinement != nullptr) refinement->start(saved);
  for (StageSlot& slot : stages_.slots) {
    slot.is_waiting = saved && slot.phase == Phase::physics && !saved->part("stages").has(slot.key);
    slot.has_started = !slot.is_waiting && (slot.phase != Phase::output || context_.output.is_open());
    if (slot.has_started) slot.stage->start();
  }
}

bool Pipeline::has_waiting() const { return std::ranges::any_of(stages_.slots, &StageSlot::is_waiting); }

void Pipeline::start_added() {
  for (StageSlot& slot : stages_.slots) {
    if (std::exchange(slot.is_waiting, false)) slot.stage->start();
  }
  if (refinement == nullptr) stages_.start().run(context_.time, 0);
}

void Pipeline::evaluate_first() {
  if (refinement != nullptr) {
    refinement->evaluate_first();
    is_evaluated_ = true;
    return;
  }
  run_stages([](const StageSlot&) { return false; }, stages_.read_by_terms());
  stages_.start().run(context_.time, 0);
  exchange_particles();
  // Buffers follow what they sampled of the fluid in the evaluation before.
  if (!context_.internals().buffers.empty()) stages_.scheme().step(0);
  stages_.scheme().step(0);
  is_evaluated_ = true;
}

void Pipeline::write_first_output() {
  refresh();
  run_stages([](const StageSlot& slot) { return slot.phase != Phase::physics; }, {}, true);
}

void Pipeline::step(double stop) {
  refresh();
  exchange_particles();
  double landing = std::numeric_limits<double>::infinity();
  for (const StageSlot& slot : stages_.slots) {
    if (slot.stage->lands_on_time && slot.stage->every > 0.0) landing = std::min(landing, slot.next_time);
  }
  const double longest = refinement != nullptr
                             ? refinement->longest_step()
                             : context_.internals().solids->limit_step(stages_.scheme().time_step());
  advance(clock_.begin_step(longest, stop, landing));
}

void Pipeline::step_to(double time) {
  refresh();
  exchange_particles();
  ++context_.steps;
  advance(time - std::exchange(context_.time, time));
}

void Pipeline::advance(double length) {
  if (refinement != nullptr) {
    refinement->step();
  } else {
    stages_.scheme().step(length);
    if (context_.internals().turnover->run(length)) evaluate_again();
  }
  const double time = context_.time;
  run_stages(
      [&](const StageSlot& slot) {
        const std::optional<double>& every = slot.stage->every;
        return slot.phase == Phase::physics || every == 0.0 ||
               (every && time + time_slack(time) >= slot.next_time);
      },
      stages_.needed_each_step(), true);
}

void Pipeline::replay_step(std::function<void(const std::string&)> after_stage) {
  replay_ = std::move(after_stage);
  try {
    if (is_evaluated_) {
      step(clock_.recorded_stop());
    } else {
      evaluate_first();
      write_first_output();
    }
  } catch (...) {
    replay_.reset();
    throw;
  }
  replay_.reset();
}

void Pipeline::evaluate_again() {
  if (refinement != nullptr) return refinement->evaluate_again();
  run_stages([](const StageSlot&) { return false; }, stages_.needed_each_step());
  stages_.scheme().step(0);
}

void Pipeline::refresh() {
  if (std::exchange(is_outdated_, false)) evaluate_again();
}

void Pipeline::analyse(const Field& field) {
  if (refinement != nullptr) return refinement->analyse(std::array{&field});
  std::function<void()> work = [&] { run_stages([](const StageSlot&) { return false; }, {&field}); };
  // Only a stage that writes a key leaves its groups sorted.
  for (Group* group : field.declaration().type == FieldType::key ? context_.groups : Groups{})
    work = [group, inner = work] { group->keeping_order(inner); };
  std::vector<std::int64_t> last_steps;
  std::ranges::transform(stages_.slots, std::back_inserter(last_steps), &StageSlot::last_step);
  work();
  for (std::size_t k = 0; k < stages_.slots.size(); ++k) stages_.slots[k].last_step = last_steps[k];
}

StageSlot& Pipeline::writer_of(const std::string& table) {
  std::vector<std::string> names;
  for (StageSlot& slot : stages_.slots) {
    if (slot.phase != Phase::output) continue;
    for (const std::string& file : slot.files) {
      if (file == table + ".csv") return slot;
      if (file.ends_with(".csv")) names.push_back(file.substr(0, file.size() - 4));
    }
  }
  throw InputError({}, fmt::format("no stage writes a table '{}'; {}", table,
                                   names.empty() ? "add one such as 'gauge'" : suggestion(table, names)));
}

void Pipeline::measure(StageSlot& slot) {
  if (!std::exchange(slot.has_started, true)) slot.stage->start();
  for (const Field* field : slot.stage->reads) analyse(*field);
  if (refinement != nullptr) refinement->prepare_for(slot);
  slot.stage->run();
}

bool Pipeline::asks_for_checkpoint(bool is_last) const {
  return std::ranges::any_of(stages_.slots, [&](const StageSlot& slot) {
    return slot.stage->asks_for_checkpoint && (is_last || slot.last_step == context_.steps);
  });
}

void Pipeline::keep(const State& state, bool outputs) {
  if (!outputs) state.keep("is_evaluated", is_evaluated_);
  if (!outputs && state.is_restoring()) is_outdated_ = state.has("is_outdated");
  if (!outputs && is_outdated_) state.keep("is_outdated", is_outdated_);
  is_writing_ = false;
  for (StageSlot& slot : stages_.slots) {
    // All that was due has run.
    if (state.is_restoring() && slot.stage->every > 0.0)
      slot.next_time = next_multiple(context_.time, *slot.stage->every);
    if ((slot.phase == Phase::output) != outputs) continue;
    if (state.is_restoring() && !state.has(slot.key)) {
      slot.last_step = -1;
      if (outputs) output_added_at_ = context_.steps;
      continue;
    }
    state.part(slot.key).keep("last_step", slot.last_step);
    slot.stage->keep(state.part(slot.key).part("own"));
  }
}

void Pipeline::write_last_output() {
  // No step has yet gathered what a new stage reads, such as a force.
  if (output_added_at_ == context_.steps) evaluate_again();
  run_stages(
      [&](const StageSlot& slot) { return slot.phase != Phase::physics && slot.last_step != context_.steps; },
      {});
}

void Pipeline::finish() {
  if (refinement != nullptr) refinement->finish();
  context_.internals().turnover->report();
  std::exception_ptr failure;
  for (const StageSlot& slot : stages_.slots) {
    try {
      slot.stage->finish();
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

std::map<std::string, double> Pipeline::output_seconds() const {
  std::map<std::string, double> seconds;
  for (const StageSlot& slot : stages_.slots) {
    if (slot.phase == Phase::output) seconds[slot.name] += slot.seconds;
  }
  return seconds;
}

}  // namespace sphagnum
