#include "run.hpp"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "changes.hpp"
#include "level_costs.hpp"
#include "parallel/pieces.hpp"
#include "run_state.hpp"
#include "scene/parts.hpp"
#include "scene/scene_record.hpp"
#include "summary.hpp"

namespace sphagnum {
namespace {

Log log_of(const SimulationOptions& options) {
  return options.ranks.index() == 0 && options.log ? options.log : [](LogLevel, const std::string&) {};
}

/// So that a host may change its working directory.
SimulationOptions with_absolute_paths(SimulationOptions options) {
  if (!options.output_folder.empty())
    options.output_folder = std::filesystem::absolute(options.output_folder);
  if (options.resume && !options.resume->empty()) options.resume = std::filesystem::absolute(*options.resume);
  return options;
}

}  // namespace

template <class Work>
void Simulation::Run::guard(const Work& work, std::optional<std::int64_t> step) {
  try {
    context.ranks.together([&] { work(); });
  } catch (const std::exception& error) {
    progress_ = Progress::failed;
    const bool is_input = dynamic_cast<const InputError*>(&error) != nullptr;
    std::string message = is_input ? error.what()
                                   : fmt::format("step {}, t = {:.9g} s: {}", step.value_or(context.steps),
                                                 context.time, error.what());
    const bool is_replayed = step && !is_input && !context.ranks.any(pipeline_->was_writing());
    // The report comes before the replay too, in case that is cut short.
    for (const auto& task : std::array<std::function<void()>, 5>{
             [&] { pipeline_->finish(); }, [&] { output_.report("failed", message); },
             [&] { message += is_replayed ? post_mortem_->explain(*step) : ""; },
             [&] {
               if (is_replayed) output_.report("failed", message);
             },
             [&] { context.output.release(false); }}) {
      try {
        context.ranks.together(task);
      } catch (const std::exception& later) {
        if (message.find(later.what()) == std::string::npos) context.log(LogLevel::warning, later.what());
      }
    }
    if (is_input) throw;
    throw Error(message);
  }
}

Simulation::Run::Run(const Registry& registry, Source file, const SimulationOptions& options)
    : options_(with_absolute_paths(options)),
      description_{std::string(file.name), std::string(file.text)},
      scene_(registry, file, options.parameters, description_.warnings.noting(log_of(options))),
      context(options.device ? *options.device : options.ranks.device(), scene_.world, scene_.registry,
              description_.warnings.noting(log_of(options)), options.ranks),
      earlier_timings_(context.device.timings()),
      output_(context, options_, description_, [this] { return statistics(); }) {
  if (context.world.real == Scalar::float64 && !context.device.info().has_double) {
    throw InputError({scene_.name},
                     fmt::format("{} has no double precision; choose another device, or 'precision: single'",
                                 context.device.info().name));
  }
  if (context.world.spacing) *context.world.spacing *= options.coarsening;
  create_groups(context, scene_);
  if (!scene_.refine.empty()) refinement_.emplace(context, scene_);
  stages_.emplace(context, scene_);
  pipeline_.emplace(context, *stages_, refinement_ ? &*refinement_ : nullptr);
  post_mortem_.emplace(context, *pipeline_, Location{scene_.name});
  Population population = fill_shapes(context, scene_);
  const auto new_fields = declare_initial_fields(context, scene_, population);
  stages_->prepare();
  host.emplace(*this, context, *stages_, *pipeline_);
  populate(context, scene_, std::move(population));
  stages_->scheme().fit_to_scene();
  if (refinement_) refinement_->load(*stages_, options.coarsening != 1);
  finish_loading(context);
  if (!context.ranks.is_split()) refuse_if_too_large(context, scene_);
  for (const Group* group : context.groups) warn_of_unread_fields(context, *stages_, *group, new_fields);
  for (const auto& [name, where] : model_of(context).unread_properties)
    context.log(LogLevel::warning, fmt::format("{}: no term reads the property '{}'", where.text(), name));
  for (const StageSlot& slot : stages_->slots) slot.stage->review();
  if (refinement_) context.log(LogLevel::info, LevelCosts(*refinement_).notice());
  escapes_.note_start(context);
  // Now, since the files may change during the run.
  record_ = record_of(scene_, context.world.origin);
  output_.folder.open(record_);
  if (!context.ranks.is_split()) return;
  partition_groups(context, scene_, record_);
  if (refinement_) refinement_->partition(record_);
  refuse_if_too_large(context, scene_);
}

void Simulation::Run::resume() {
  if (progress_ != Progress::loaded || !options_.resume || has_sought_checkpoint_) return;
  std::optional<Checkpoints::Found> found;
  context.ranks.together([&] { found = output_.checkpoints.find(*options_.resume); });
  has_sought_checkpoint_ = !found;
  if (!found) return;
  context.ranks.together([&] { take_over(found->snapshot, found->path); });
  context.log(LogLevel::info, fmt::format("resuming from '{}', after step {} at t = {:.9g} s",
                                          found->path.string(), context.steps, context.time));
}

void Simulation::Run::begin() {
  resume();
  if (progress_ != Progress::loaded) return;
  progress_ = Progress::running;
  guard([&] {
    pipeline_->start();
    post_mortem_->watch();
  });
  guard([&] { pipeline_->evaluate_first(); }, 0);
  owes_first_output_ = true;
}

void Simulation::Run::start() {
  resume();
  take_folder();
  begin();
  if (!std::exchange(owes_first_output_, false) || progress_ != Progress::running) return;
  guard([&] { pipeline_->write_first_output(); }, 0);
  guard([&] { close_step(); });
}

bool Simulation::Run::can_step() {
  start();
  if (progress_ == Progress::failed) throw Error("the simulation has failed, and cannot go on");
  return !is_over();
}

void Simulation::Run::step(double stop) {
  const auto began = std::chrono::steady_clock::now();
  const double compiled = context.device.compile_seconds();
  const std::size_t launched = context.device.launches();
  guard([&] { post_mortem_->watch(); });
  guard([&] { pipeline_->step(stop); }, context.steps + 1);
  guard([&] { close_step(); });
  launches_ += context.device.launches() - launched;
  step_seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count() -
                   (context.device.compile_seconds() - compiled);
  if (!output_.is_report_due()) return;
  guard([&] {
    output_.look_after_folder();
    output_.report("running");
  });
}

void Simulation::Run::finish(const std::string& status) {
  start();
  if (progress_ != Progress::running) return;
  guard([&] {
    pipeline_->refresh();
    end_output();
    pipeline_->finish();
    for (const Group* group : context.groups) gather_levels(context, *group);
    escapes_.count(context);
    for (const Group* group : context.groups) {
      if (group->lost > 0)
        context.log(LogLevel::warning,
                    fmt::format("{} particles of '{}' left the domain", group->lost, group->name()));
    }
    output_.close(status, is_at_end());
  });
  progress_ = Progress::finished;
}

Snapshot Simulation::Run::snapshot() {
  begin();
  if (progress_ == Progress::failed) throw Error("the simulation has failed, and has no state to save");
  Snapshot saved;
  context.ranks.together([&] { keep(State::saving(saved)); });
  return saved;
}

void Simulation::Run::restore(const Snapshot& saved) {
  context.ranks.together([&] { take_over(saved, {}); });
}

void Simulation::Run::checkpoint() {
  start();
  if (!context.output.is_open()) throw Error("a checkpoint needs an output folder");
  if (progress_ != Progress::running) throw Error("a checkpoint must be taken before the run is over");
  guard([&] { write_checkpoint(); });
}

void Simulation::Run::begin_change() {
  begin();
  if (progress_ == Progress::running) return;
  throw Error(fmt::format("the simulation has {}, and cannot be changed; restore a snapshot first",
                          progress_ == Progress::failed ? "failed" : "finished"));
}

void Simulation::Run::begin_particle_change() {
  if (refinement_) {
    throw InputError({},
                     "a host cannot yet change the particles of a refined scene; let a term do it, with a "
                     "parameter that the host sets");
  }
  begin_change();
}

void Simulation::Run::end_change(bool outdates_rates) {
  pipeline_->note_change(outdates_rates);
  post_mortem_->forget();
  output_.note_change();
}

void Simulation::Run::refresh() {
  if (progress_ == Progress::running) guard([&] { pipeline_->refresh(); });
}

void Simulation::Run::guarded(const std::function<void()>& work) { guard(work); }

double Simulation::Run::time_step() {
  refresh();
  return refinement_ ? refinement_->expected_steps()[0] : expected_time_step(context, *stages_);
}

std::string Simulation::Run::summary() const { return summary_of(context, *stages_, pipeline_->refinement); }

Statistics Simulation::Run::statistics() const {
  const Model& model = model_of(context);
  Statistics result{.rate_evaluations = model.rate_evaluations,
                    .list_builds = model.shared_relation ? model.shared_relation->builds() : 0,
                    .launches = launches_,
                    .step_seconds = step_seconds_,
                    .peak_device_bytes = context.device.peak_bytes(),
                    .stage_seconds = pipeline_->output_seconds()};
  for (const Context* level : levels_of(context)) {
    result.rate_evaluations += model_of(*level).rate_evaluations;
    result.list_builds += model_of(*level).shared_relation->builds();
  }
  for (const auto& [name, seconds] : context.device.timings()) {
    const double earlier = earlier_timings_.contains(name) ? earlier_timings_.at(name) : 0;
    if (seconds > earlier) result.stage_seconds[name] += seconds - earlier;
  }
  return result;
}

void Simulation::Run::take_folder() {
  if (output_.has_folder() || !context.output.is_open() || progress_ == Progress::failed) return;
  output_.take_folder();
  guard([&] {
    output_.report("running");
    // A checkpoint from elsewhere is written again, so that a plain `resume` finds it.
    if (output_.is_resumed() && !output_.folder.is_from_own_checkpoint()) write_checkpoint();
    // Resuming at the end has dropped the last output, and no step will bring it back.
    if (output_.is_resumed() && is_at_end()) end_output();
  });
}

void Simulation::Run::keep(const State& state) {
  if (!state.is_restoring()) {
    std::string device = context.device.info().name;
    std::string written_by(version());
    state.keep("scene", record_);
    state.keep("device", device);
    state.keep("version", written_by);
    keep_rank_count(context.ranks, state);
  }
  state.keep("step_seconds", step_seconds_);
  state.keep("launches", launches_);
  if (state.is_restoring()) owes_first_output_ = state.has("owes_first_output");
  if (owes_first_output_) state.keep("owes_first_output", owes_first_output_);
  keep_run(context, *pipeline_, state);
  pipeline_->keep(state.part("outputs"), true);
  context.output.keep_latest_rows(state.part("rows"));
  if (!context.output.is_open()) return;
  for (const std::string& notice : context.output.keep(state.part("folder")))
    context.log(LogLevel::warning, notice);
}

void Simulation::Run::take_over(const Snapshot& saved, const std::filesystem::path& checkpoint) {
  const State state = State::restoring(saved);
  const Location where{checkpoint.empty() ? "the snapshot" : checkpoint.string()};
  std::string record;
  std::string device;
  double time = 0;
  state.keep("scene", record);
  state.keep("device", device);
  state.keep("time", time);
  keep_rank_count(context.ranks, state);
  if (time > context.world.end_time) {
    throw InputError(where, fmt::format("this is from t = {:.9g} s, after the scene's end at {:.9g} s; "
                                        "raise 'end_time', or name an earlier checkpoint",
                                        time, context.world.end_time));
  }
  const bool has_new_physics =
      compare_records(scene_, record, record_, options_.accept_changes, where, context.log);
  if (has_new_physics && time >= context.world.end_time)
    context.log(LogLevel::warning, "no step is left in which these changes could act; raise 'end_time'");
  if (record != record_ && !refinement_) refuse_other_boundaries(context, state, where);
  for (std::size_t level = 0; record != record_ && level < levels_of(context).size(); ++level)
    refuse_other_boundaries(*levels_of(context)[level], state.part("levels").part(std::to_string(level)),
                            where);
  if (device != context.device.info().name)
    context.log(
        LogLevel::info,
        fmt::format(
            "the state comes from {}, so from here on the last digits may differ from those of a run there",
            device));
  if (std::exchange(progress_, Progress::failed) == Progress::loaded) {
    if (context.output.is_open()) context.output.await_state();
    pipeline_->start(state);
  }
  keep(state);
  pipeline_->note_change(has_new_physics);
  output_.note_restored(checkpoint, record);
  progress_ = Progress::running;
  guard([&] {
    if (output_.has_folder()) output_.checkpoints.remove_after(context.steps);
    output_.report("running");
    post_mortem_->forget();
  });
}

void Simulation::Run::write_checkpoint() {
  output_.write_checkpoint([&] { return snapshot(); });
}

void Simulation::Run::close_step() {
  if (pipeline_->asks_for_checkpoint(false)) write_checkpoint();
  if (is_at_end()) return end_output();
  if (context.steps % 4096 != 4095) return;
  for (const Group* group : context.groups) gather_levels(context, *group);
  escapes_.look(context);
}

/// The checkpoint comes first, so that resuming drops the output that only the stop has caused.
void Simulation::Run::end_output() {
  if (pipeline_->asks_for_checkpoint(true) || (output_.is_resumed() && is_at_end())) write_checkpoint();
  pipeline_->write_last_output();
}

}  // namespace sphagnum
