#include "run.hpp"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "parts.hpp"
#include "pieces.hpp"
#include "report.hpp"
#include "run_state.hpp"
#include "scene_record.hpp"
#include "summary.hpp"

namespace sphagnum {
namespace {

Log log_of(const SimulationOptions& options) {
  return options.ranks.index() == 0 && options.log ? options.log : [](LogLevel, const std::string&) {};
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
             [&] { pipeline_->finish(); }, [&] { report("failed", message); },
             [&] { message += is_replayed ? post_mortem_->explain(*step) : ""; },
             [&] {
               if (is_replayed) report("failed", message);
             },
             [&] { context.output.release(false); }}) {
      try {
        context.ranks.together(task);
      } catch (const std::exception& later) {
        context.log(LogLevel::warning, later.what());
      }
    }
    if (is_input) throw;
    throw Error(message);
  }
}

Simulation::Run::Run(const Registry& registry, Source file, const SimulationOptions& options)
    : options_(options),
      scene_(registry, file, options.parameters, log_of(options)),
      context(options.device ? *options.device : options.ranks.device(), scene_.world, scene_.registry,
              log_of(options), options.ranks),
      earlier_timings_(context.device.timings()),
      checkpoints_(context, scene_.registry, options.output_folder, {scene_.name}) {
  if (context.world.real == Scalar::float64 && !context.device.info().has_double) {
    throw InputError({scene_.name},
                     fmt::format("{} has no double precision; choose another device, or 'precision: single'",
                                 context.device.info().name));
  }
  if (context.world.spacing) *context.world.spacing *= options.coarsening;
  context.output.claim("run.json", {scene_.name});
  create_groups(context, scene_);
  pipeline_.emplace(context, scene_);
  post_mortem_.emplace(context, *pipeline_, Location{scene_.name});
  Population population = fill_shapes(context, scene_);
  const auto new_fields = declare_initial_fields(context, scene_, population);
  pipeline_->prepare();
  particles.emplace(context, *pipeline_);
  populate(context, scene_, std::move(population));
  for (const auto& [name, boundary] : context.internals().open_boundaries) boundary->place();
  context.internals().solids->prepare();
  for (const auto& evaluation : context.internals().evaluations) evaluation->fuse_kernels();
  if (!context.ranks.is_split()) refuse_if_too_large(context, scene_);
  for (const Group* group : context.groups) warn_of_unread_fields(context, *pipeline_, *group, new_fields);
  pipeline_->review();
  escapes_.note_start(context);
  // Now, since the files may change during the run.
  record_ = record_of(scene_, context.world.origin);
  if (!context.ranks.is_split()) return;
  partition_groups(context, scene_, record_);
  refuse_if_too_large(context, scene_);
}

void Simulation::Run::begin() {
  if (progress_ != Progress::loaded) return;
  std::optional<Checkpoints::Found> found;
  context.ranks.together([&] {
    open_folder();
    if (options_.resume) found = checkpoints_.find(*options_.resume);
    if (!found && context.output.is_open()) clear_folder();
  });
  if (found) {
    context.ranks.together([&] { take_over(found->snapshot, found->path); });
    context.log(LogLevel::info, fmt::format("resuming from '{}', after step {} at t = {:.9g} s",
                                            found->path.string(), context.steps, context.time));
    return;
  }
  context.ranks.together([&] { context.output.refuse_unshared(); });
  progress_ = Progress::running;
  guard([&] {
    report("running", "");
    pipeline_->start();
    post_mortem_->watch();
  });
  guard([&] { pipeline_->evaluate_first(); }, 0);
  owes_first_output_ = true;
}

void Simulation::Run::start() {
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
}

void Simulation::Run::finish(const std::string& status) {
  start();
  if (progress_ != Progress::running) return;
  guard([&] {
    pipeline_->refresh();
    end_output();
    pipeline_->finish();
    escapes_.look(context);
    report(status, "");
    context.output.release(is_at_end());
  });
  progress_ = Progress::finished;
  for (const Group* group : context.groups) {
    if (group->lost > 0)
      context.log(LogLevel::warning,
                  fmt::format("{} particles of '{}' left the domain", group->lost, group->name()));
  }
}

Snapshot Simulation::Run::snapshot() {
  start();
  if (progress_ == Progress::failed) throw Error("the simulation has failed, and has no state to save");
  Snapshot saved;
  context.ranks.together([&] { keep(State::saving(saved)); });
  return saved;
}

void Simulation::Run::restore(const Snapshot& saved) {
  context.ranks.together([&] {
    if (progress_ == Progress::loaded) open_folder();
    take_over(saved, {});
  });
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

void Simulation::Run::end_change(bool outdates_rates) {
  pipeline_->note_change(outdates_rates);
  post_mortem_->forget();
  checkpoint_step_ = -1;
}

void Simulation::Run::refresh() {
  if (progress_ == Progress::running) guard([&] { pipeline_->refresh(); });
}

std::vector<double> Simulation::Run::read(const Group& group, const std::string& name,
                                          const std::vector<Id>* ids) {
  const Field& field = ParticleAccess::field(group, name);
  begin();
  if (pipeline_->derives(field) && progress_ != Progress::failed) {
    refresh();
    guard([&] { pipeline_->analyse(field); });
  }
  return particles->read(group, field, ids);
}

void Simulation::Run::write(Group& group, const std::string& name, const std::vector<Id>* ids,
                            const std::vector<double>& values) {
  Field& field = ParticleAccess::field(group, name);
  begin_change();
  if (particles->write(group, field, ids, values)) end_change(true);
}

Load Simulation::Run::load_on(Group& solid) {
  begin();
  refresh();
  SolidMover& solids = *context.internals().solids;
  if (solids.has_load(solid)) return solids.load(solid);
  if (progress_ == Progress::failed) throw Error("the simulation has failed, and has no forces to give");
  const auto watch = [&] {
    solids.watch_load(solid);
    for (const auto& evaluation : context.internals().evaluations) evaluation->fuse_kernels();
  };
  // The last evaluation did not gather it. One more does, and is then undone.
  Load load;
  guard([&] {
    Snapshot saved;
    keep_run(context, *pipeline_, State::saving(saved));
    const bool is_first = !solids.watches(solid);
    watch();
    for (const auto& evaluation : context.internals().evaluations) {
      if (is_first) evaluation->review_reactions();
    }
    pipeline_->evaluate_again();
    load = solids.load(solid);
    keep_run(context, *pipeline_, State::restoring(saved));
    watch();
  });
  return load;
}

double Simulation::Run::time_step() {
  refresh();
  return pipeline_->first_time_step();
}

std::string Simulation::Run::summary() const { return summary_of(context, *pipeline_); }

Statistics Simulation::Run::statistics() const {
  const Context::Internals& internals = context.internals();
  Statistics result{.rate_evaluations = internals.rate_evaluations,
                    .list_builds = internals.search ? internals.search->builds() : 0,
                    .launches = launches_,
                    .step_seconds = step_seconds_,
                    .peak_device_bytes = context.device.peak_bytes(),
                    .stage_seconds = pipeline_->output_seconds()};
  for (const auto& [name, seconds] : context.device.timings()) {
    const double earlier = earlier_timings_.contains(name) ? earlier_timings_.at(name) : 0;
    if (seconds > earlier) result.stage_seconds[name] += seconds - earlier;
  }
  return result;
}

void Simulation::Run::open_folder() {
  if (!options_.output_folder.empty())
    context.output.open(options_.output_folder, scene_.name, options_.overwrite);
}

void Simulation::Run::clear_folder() {
  context.output.refuse_other_scene();
  if (!options_.overwrite && !options_.resume && !context.output.was_finished() &&
      checkpoints_.hold_progress()) {
    throw InputError({options_.output_folder.string()},
                     "this folder holds the checkpoint of an unfinished run; go on with --resume, or start "
                     "anew with --overwrite");
  }
  // They go first: one that outlived its output would be resumed without it.
  context.output.refuse_strangers();
  checkpoints_.remove_after(-1);
  context.output.begin(false);
  report_path_ = context.output.add("run.json");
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
  keep_run(context, *pipeline_, state);
  pipeline_->keep(state.part("outputs"), true);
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
  compare_records(scene_, record, record_, options_.accept_changes, where, context.log);
  if (device != context.device.info().name)
    context.log(
        LogLevel::info,
        fmt::format(
            "the state comes from {}, so from here on the last digits may differ from those of a run there",
            device));
  context.ranks.together([&] {
    if (progress_ != Progress::loaded || !context.output.is_open()) return;
    // A run's own checkpoint has just shown that the scene is the same, whatever its file is called now.
    if (checkpoint.empty() || !checkpoints_.is_own(checkpoint)) context.output.refuse_other_scene();
    context.output.refuse_strangers();
    context.output.begin(true);
  });
  context.ranks.together([&] { context.output.refuse_unshared(); });
  if (std::exchange(progress_, Progress::failed) == Progress::loaded) pipeline_->start();
  keep(state);
  checkpoints_.remove_after(context.steps);
  is_resumed_ = !checkpoint.empty();
  owes_first_output_ = false;
  checkpoint_step_ = -1;
  progress_ = Progress::running;
  guard([&] {
    if (context.output.is_open()) report_path_ = context.output.add("run.json");
    report("running", "");
    // One from elsewhere is written again, so that a plain `resume` finds it.
    if (is_resumed_ && checkpoints_.is_own(checkpoint)) checkpoint_step_ = context.steps;
    if (is_resumed_) write_checkpoint();
    post_mortem_->forget();
  });
}

void Simulation::Run::write_checkpoint() {
  if (!context.output.is_open() || checkpoint_step_ == context.steps) return;
  checkpoints_.write(snapshot());
  checkpoint_step_ = context.steps;
}

void Simulation::Run::close_step() {
  if (pipeline_->has_just_run("checkpoint")) write_checkpoint();
  if (is_at_end()) return end_output();
  if (context.steps % 4096 == 4095) escapes_.look(context);
}

/// The checkpoint comes first, so that resuming drops the output that only the stop has caused.
void Simulation::Run::end_output() {
  if (pipeline_->has_stage("checkpoint") || (is_resumed_ && is_at_end())) write_checkpoint();
  pipeline_->write_last_output();
}

void Simulation::Run::report(const std::string& status, const std::string& error) const {
  if (!report_path_.empty()) write_report(report_path_, context, statistics(), status, error);
}

}  // namespace sphagnum
