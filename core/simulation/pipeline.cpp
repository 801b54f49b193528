#include "pipeline.hpp"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "scene/scene_record.hpp"
#include "timetable.hpp"

namespace sphagnum {

Pipeline::Pipeline(Context& context, const Scene& scene) : context_(context), parts_(context, scene) {
  std::vector<const Entry<StageType>*> entries;
  entries.reserve(scene.stages.size());
  for (const auto& entry : scene.stages) {
    entries.push_back(&entry);
    refuse_unless_split(context, *entry.type, entry.options.where());
  }
  const auto others = std::ranges::stable_partition(
      entries, [](const auto* entry) { return entry->type->phase == Phase::scheme; });
  if (others.begin() == entries.begin())
    slots_.push_back({"terms", Phase::scheme, {}, scene.registry.make_default_scheme(context)});
  const std::vector<std::string> keys = stage_keys(scene);
  for (const Entry<StageType>* entry : entries) {
    const auto& [type, options] = *entry;
    if (parts_.is_replaced(type->name)) continue;
    Slot slot{type->name, type->phase, options.where(), nullptr,
              keys[static_cast<std::size_t>(entry - scene.stages.data())]};
    const auto make = [&] { slot.stage = entry->type->make(context, entry->options); };
    std::vector<SchemeParts::Replacement> replacements;
    if (type->phase == Phase::scheme) {
      replacements = parts_.watch(type->name, make);
    } else {
      make();
    }
    if (options.has("every") && type->phase >= Phase::analysis) slot.stage->every = options.real("every");
    slots_.push_back(std::move(slot));
    adopt(std::move(replacements));
  }
  scheme_ = dynamic_cast<Scheme*>(slots_[0].stage.get());
  if (scheme_ == nullptr)
    throw Error(fmt::format("the plugin '{}' calls itself a scheme, but is no Scheme", slots_[0].name));
}

void Pipeline::adopt(std::vector<SchemeParts::Replacement> replacements) {
  for (auto& [name, key, where, stage] : replacements) {
    const auto listed = std::ranges::find(slots_, key, &Slot::key);
    if (listed != slots_.end()) slots_.erase(listed);
    slots_.push_back({name, Phase::physics, where, std::move(stage), key});
  }
}

void Pipeline::add_suppliers() {
  const auto is_missing = [&](const std::string& field) {
    return context_.is_wanted(field) && !context_.promised_fields.contains(field) &&
           std::ranges::none_of(context_.groups, [&](const Group* group) { return group->find(field); });
  };
  for (const auto& [name, type] : context_.internals().registry.stages) {
    if (std::ranges::none_of(type.supplies, is_missing) || std::ranges::count(slots_, name, &Slot::name) > 0)
      continue;
    refuse_unless_split(context_, type, type.where);
    const Options defaults({}, type.parameters, context_.world.constants, name);
    slots_.insert(slots_.begin() + 1, {name, type.phase, {}, type.make(context_, defaults)});
  }
}

void Pipeline::prepare() {
  add_suppliers();
  for (const Slot& slot : slots_) slot.stage->declare();
  auto& evaluations = context_.internals().evaluations;
  start_evaluation_ = evaluations
                          .emplace_back(std::make_unique<FusedEvaluation>(context_, Purpose::start,
                                                                          EvaluationPlan{.stage = "start"}))
                          .get();
  // Analysis may join the terms and so make earlier analysis a part of them too, and the scheme must see them
  // all.
  for (auto slot = slots_.rbegin(); slot != slots_.rend(); ++slot) {
    if (slot->phase == Phase::analysis) slot->stage->prepare();
  }
  std::vector<SchemeParts::Replacement> late = parts_.watch(slots_[0].name, [&] { scheme_->prepare(); });
  for (const SchemeParts::Replacement& replacement : late) replacement.stage->declare();
  adopt(std::move(late));
  for (const Slot& slot : slots_) {
    if (slot.phase != Phase::analysis && slot.stage.get() != scheme_) slot.stage->prepare();
  }
  attach_buffers(context_);
  context_.internals().solids->declare();
  for (const auto& evaluation : evaluations) {
    if (evaluation->purpose() == Purpose::analysis) continue;
    evaluation->check();
    for (const Field* field : evaluation->fields_read()) read_by_terms_.insert(field);
  }
  needed_each_step_ = read_by_terms_;
  for (const auto& evaluation : evaluations) {
    if (evaluation->purpose() != Purpose::rates) continue;
    for (const Field* field : evaluation->fields_written()) needed_each_step_.erase(field);
  }
  for (auto slot = slots_.begin(); slot != slots_.end(); ++slot) {
    for (auto later = slot + 1; slot->phase >= Phase::analysis && later != slots_.end(); ++later) {
      const auto field = std::ranges::find_first_of(slot->stage->reads, later->stage->writes);
      if (later->phase != Phase::analysis || field == slot->stage->reads.end() ||
          std::ranges::count(slot->stage->writes, *field) > 0)
        continue;
      context_.log(LogLevel::warning,
                   fmt::format("{}: '{}' reads '{}' before '{}' has brought it up to date; list it later",
                               slot->where.text(), slot->name, (*field)->name(), later->name));
    }
  }
}

void Pipeline::review() {
  for (const Slot& slot : slots_) slot.stage->review();
}

bool Pipeline::is_read(const Field& field) const {
  return read_by_terms_.contains(&field) || context_.requested_fields.contains(field.name()) ||
         std::ranges::any_of(slots_, [&](const Slot& slot) {
           return slot.phase != Phase::output && std::ranges::count(slot.stage->reads, &field) > 0;
         });
}

void Pipeline::run_stage(Slot& slot) {
  slot.last_step = context_.steps;
  if (slot.stage->every > 0.0) slot.next_time = next_multiple(context_.time, *slot.stage->every);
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

void Pipeline::run_stages(const std::function<bool(const Slot&)>& is_chosen, std::set<const Field*> needed) {
  std::vector<bool> runs(slots_.size());
  const auto add = [&](std::size_t k) {
    runs[k] = true;
    needed.insert(slots_[k].stage->reads.begin(), slots_[k].stage->reads.end());
  };
  for (std::size_t k = 1; k < slots_.size(); ++k) {
    if (is_chosen(slots_[k])) add(k);
  }
  for (std::size_t k = slots_.size(); k-- > 1;) {
    const auto is_needed = [&](const Field* field) { return needed.contains(field); };
    if (slots_[k].phase == Phase::analysis && std::ranges::any_of(slots_[k].stage->writes, is_needed)) add(k);
  }
  // Physics first, since it may change the state that the others look at.
  for (const bool is_physics : {true, false}) {
    for (std::size_t k = 1; k < slots_.size(); ++k) {
      if (runs[k] && (slots_[k].phase == Phase::physics) == is_physics) run_stage(slots_[k]);
    }
  }
}

void Pipeline::exchange_particles() {
  for (const auto& [name, boundary] : context_.internals().open_boundaries) boundary->exchange();
}

void Pipeline::start(const std::optional<State>& saved) {
  context_.internals().solids->place(context_.time);
  for (Slot& slot : slots_) {
    slot.is_waiting = saved && slot.phase == Phase::physics && !saved->has(slot.key);
    if (!slot.is_waiting && (slot.phase != Phase::output || context_.output.is_open())) slot.stage->start();
  }
}

bool Pipeline::has_waiting() const { return std::ranges::any_of(slots_, &Slot::is_waiting); }

void Pipeline::start_added() {
  for (Slot& slot : slots_) {
    if (std::exchange(slot.is_waiting, false)) slot.stage->start();
  }
  start_evaluation_->run(context_.time, 0);
}

void Pipeline::evaluate_first() {
  run_stages([](const Slot&) { return false; }, read_by_terms_);
  start_evaluation_->run(context_.time, 0);
  exchange_particles();
  // Buffers follow what they sampled of the fluid in the evaluation before.
  if (!context_.internals().buffers.empty()) scheme_->step(0);
  scheme_->step(0);
  is_evaluated_ = true;
}

void Pipeline::write_first_output() {
  refresh();
  run_stages([](const Slot& slot) { return slot.phase != Phase::physics; }, {});
}

void Pipeline::step(double stop) {
  refresh();
  exchange_particles();
  const double end = std::min(stop, context_.world.end_time);
  double target = end;
  for (const Slot& slot : slots_) {
    if (slot.stage->lands_on_time && slot.stage->every > 0.0) target = std::min(target, slot.next_time);
  }
  if (target + time_slack(target) >= end) target = end;
  double step = context_.internals().solids->limit_step(scheme_->time_step());
  // Rather a step longer by a millionth than a further one of next to nothing.
  const bool lands = target - context_.time <= step * (1 + 1e-6) + time_slack(target);
  const double time = lands ? target : context_.time + step;
  if (!(time > context_.time)) throw Error(fmt::format("the time step has collapsed to {:g} s", step));
  if (lands) step = time - context_.time;
  if (time == stop) stops_.insert(stop);
  context_.time = time;
  ++context_.steps;
  scheme_->step(step);
  run_stages(
      [&](const Slot& slot) {
        const std::optional<double>& every = slot.stage->every;
        return slot.phase == Phase::physics || every == 0.0 ||
               (every && time + time_slack(time) >= slot.next_time);
      },
      needed_each_step_);
}

void Pipeline::replay_step(std::function<void(const std::string&)> after_stage) {
  replay_ = std::move(after_stage);
  try {
    if (const auto stop = stops_.upper_bound(context_.time); is_evaluated_) {
      step(stop != stops_.end() ? *stop : context_.world.end_time);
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
  run_stages([](const Slot&) { return false; }, needed_each_step_);
  scheme_->step(0);
}

void Pipeline::refresh() {
  if (std::exchange(is_outdated_, false)) evaluate_again();
}

bool Pipeline::derives(const Field& field) const {
  const auto is_analysed = [&](const Slot& slot) {
    return slot.phase == Phase::analysis && std::ranges::count(slot.stage->writes, &field) > 0;
  };
  return starts_afresh(field) || std::ranges::any_of(slots_, is_analysed) ||
         std::ranges::any_of(context_.internals().evaluations,
                             [&](const auto& evaluation) { return evaluation->derives(field); });
}

void Pipeline::analyse(const Field& field) {
  std::function<void()> work = [&] { run_stages([](const Slot&) { return false; }, {&field}); };
  // Only a stage that writes a key leaves its groups sorted.
  for (Group* group : field.declaration().type == FieldType::key ? context_.groups : Groups{})
    work = [group, inner = work] { group->keeping_order(inner); };
  std::vector<std::int64_t> last_steps;
  std::ranges::transform(slots_, std::back_inserter(last_steps), &Slot::last_step);
  work();
  for (std::size_t k = 0; k < slots_.size(); ++k) slots_[k].last_step = last_steps[k];
}

bool Pipeline::has_stage(const std::string& name) const {
  return std::ranges::count(slots_, name, &Slot::name) > 0;
}

bool Pipeline::has_just_run(const std::string& name) const {
  return std::ranges::any_of(
      slots_, [&](const Slot& slot) { return slot.name == name && slot.last_step == context_.steps; });
}

void Pipeline::keep(const State& state, bool outputs) {
  if (!outputs) state.keep("is_evaluated", is_evaluated_);
  if (!outputs && state.is_restoring()) is_outdated_ = state.has("is_outdated");
  if (!outputs && is_outdated_) state.keep("is_outdated", is_outdated_);
  is_writing_ = false;
  for (Slot& slot : slots_) {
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
      [&](const Slot& slot) { return slot.phase != Phase::physics && slot.last_step != context_.steps; }, {});
}

void Pipeline::finish() {
  std::exception_ptr failure;
  for (const Slot& slot : slots_) {
    try {
      slot.stage->finish();
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

double Pipeline::first_time_step() const {
  const double share = context_.internals().solids->step_share();
  double step = scheme_->time_step();
  for (const auto& evaluation : context_.internals().evaluations)
    step = std::min(step, share * evaluation->constant_time_step_limit());
  return share * step;
}

double Pipeline::output_bytes() const {
  const double duration = context_.world.end_time - context_.world.start_time;
  double sum = 0;
  for (const Slot& slot : slots_) {
    const std::optional<double>& every = slot.stage->every;
    const double interval = every == 0.0 ? first_time_step() : every.value_or(duration);
    sum += slot.stage->output_bytes() * (1 + (duration > 0 ? std::ceil(duration / interval - 1e-6) : 0));
  }
  return sum;
}

std::string Pipeline::description() const {
  std::string text;
  if (const std::string kernels = start_evaluation_->description(); !kernels.empty())
    text += "  start\n" + kernels;
  for (const Slot& slot : slots_) {
    std::string kernels;
    for (const auto& evaluation : context_.internals().evaluations) {
      const bool is_analysis = evaluation->purpose() == Purpose::analysis;
      if (slot.phase == Phase::scheme ? evaluation->purpose() == Purpose::rates
                                      : is_analysis && evaluation->fields_written() == slot.stage->writes) {
        kernels += evaluation->description();
      }
    }
    const auto is_fused = [&](const Term& term) { return term.stage == slot.name; };
    if (slot.phase == Phase::scheme
            ? kernels.empty()
            : slot.stage->writes.empty() && std::ranges::any_of(context_.internals().terms, is_fused))
      continue;
    const std::optional<double>& every = slot.stage->every;
    text += fmt::format("  {}{}\n{}", slot.name,
                        every == 0.0 ? ", every step"
                        : every      ? fmt::format(", every {} s", *every)
                                     : "",
                        kernels);
  }
  return text;
}

std::map<std::string, double> Pipeline::output_seconds() const {
  std::map<std::string, double> seconds;
  for (const Slot& slot : slots_) {
    if (slot.phase == Phase::output) seconds[slot.name] += slot.seconds;
  }
  return seconds;
}

}  // namespace sphagnum
