#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <sphagnum/limits.hpp>
#include <sphagnum/simulation.hpp>

#include "pipeline.hpp"
#include "population.hpp"
#include "report.hpp"

namespace sphagnum {

class Simulation::Run {
 public:
  Run(const Registry& registry, Source file, const SimulationOptions& options)
      : options_(options),
        scene_(registry, file, options.parameters, options.log),
        context(options.device ? *options.device : Device(), scene_.world, scene_.registry, options.log),
        earlier_timings_(context.device.timings()) {
    if (context.world.real == Scalar::float64 && !context.device.info().has_double) {
      throw InputError(
          {scene_.name},
          fmt::format("{} has no double precision; choose another device, or 'precision: single'",
                      context.device.info().name));
    }
    if (context.world.spacing) *context.world.spacing *= options.coarsening;
    context.output.claim("run.json", {scene_.name});
    create_groups(context, scene_);
    pipeline_.emplace(context, scene_);
    Population population = fill_shapes(context, scene_);
    const auto new_fields = declare_initial_fields(context, scene_, population);
    pipeline_->prepare();
    populate(context, scene_, std::move(population));
    for (const auto& [name, boundary] : context.internals().open_boundaries) boundary->place();
    context.internals().solids->prepare();
    for (const auto& evaluation : context.internals().evaluations) evaluation->fuse_kernels();
    refuse_if_too_large();
    for (const Group* group : context.groups) warn_of_unread_fields(*group, new_fields);
    pipeline_->review();
  }

  void start() {
    if (state_ != State::loaded) return;
    if (!options_.output_folder.empty()) {
      context.output.open(options_.output_folder, scene_.name, options_.overwrite);
      report_path_ = context.output.add("run.json");
    }
    state_ = State::running;
    guard([&] {
      report("running", "");
      pipeline_->start();
    });
  }

  bool step() {
    start();
    if (state_ == State::failed) throw Error("the simulation has failed, and cannot go on");
    if (state_ == State::finished || context.time >= context.world.end_time) return false;
    const auto begin = std::chrono::steady_clock::now();
    const double compiled = context.device.compile_seconds();
    const std::size_t launched = context.device.launches();
    guard([&] { pipeline_->step(); });
    launches_ += context.device.launches() - launched;
    step_seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count() -
                     (context.device.compile_seconds() - compiled);
    return true;
  }

  void finish(const std::string& status) {
    start();
    if (state_ != State::running) return;
    guard([&] {
      pipeline_->write_last_output();
      pipeline_->finish();
      report(status, "");
    });
    state_ = State::finished;
    for (const Group* group : context.groups) {
      if (group->lost > 0)
        context.log(LogLevel::warning,
                    fmt::format("{} particles of '{}' left the domain", group->lost, group->name()));
    }
  }

  Statistics statistics() const {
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

  double time_step() const { return pipeline_->first_time_step(); }

  std::string summary() const {
    std::string text = "Groups\n";
    for (const Group* group : context.groups) {
      std::vector<std::string> names;
      for (const Field* field : group->fields()) {
        if (field->declaration().role < FieldRole::scratch) names.push_back(field->name());
      }
      text += fmt::format("  {}: {} particles, {}, with {}\n", group->name(), group->size(),
                          name_of(group->kind()), fmt::join(names, ", "));
    }
    text += fmt::format("Memory: about {:.3g} MB on {}\n", static_cast<double>(needed_bytes()) / 1e6,
                        context.device.info().name);
    text += fmt::format("Disk: about {:.3g} MB\n", pipeline_->output_bytes() / 1e6);
    if (const double duration = context.world.end_time - context.world.start_time; duration > 0) {
      const double step = pipeline_->first_time_step();
      text += fmt::format("Time step: at most {:.4g} s, so {:.0f} steps or more\n", step,
                          std::ceil(duration / step));
    }
    return text + "Pipeline\n" + pipeline_->description();
  }

 private:
  enum class State { loaded, running, finished, failed };

  std::size_t needed_bytes() const {
    const auto& search = context.internals().search;
    return context.field_bytes() + (search ? search->estimated_bytes() : 0);
  }

  void refuse_if_too_large() const {
    const DeviceInfo& device = context.device.info();
    if (needed_bytes() <= device.memory_bytes) return;
    throw InputError(
        {scene_.name},
        fmt::format(
            "the scene needs about {} bytes, but {} has {}; widen the spacing, or choose another device",
            needed_bytes(), device.name, device.memory_bytes));
  }

  /// A misspelt name in `initial` would otherwise pass for a new field.
  void warn_of_unread_fields(const Group& group, const std::map<const Field*, Location>& new_fields) const {
    std::vector<std::string> others;
    for (const Field* field : group.fields()) {
      if (!new_fields.contains(field) && field->declaration().role == FieldRole::state)
        others.push_back(field->name());
    }
    for (const Field* field : group.fields()) {
      if (!new_fields.contains(field) || pipeline_->is_read(*field)) continue;
      context.log(LogLevel::warning,
                  fmt::format("{}: '{}' is a new field that nothing reads; if it should set another, {}",
                              new_fields.at(field).text(), field->name(), suggestion(field->name(), others)));
    }
  }

  void report(const std::string& status, const std::string& error) const {
    if (!report_path_.empty()) write_report(report_path_, context, statistics(), status, error);
  }

  /// After a failure the output so far is completed, and the error gains the step and the time.
  template <class Work>
  void guard(const Work& work) {
    try {
      work();
    } catch (const std::exception& error) {
      state_ = State::failed;
      const bool is_input = dynamic_cast<const InputError*>(&error) != nullptr;
      const std::string message =
          is_input ? error.what()
                   : fmt::format("step {}, t = {:.9g} s: {}", context.steps, context.time, error.what());
      for (const auto& task : std::array<std::function<void()>, 2>{[&] { pipeline_->finish(); },
                                                                   [&] { report("failed", message); }}) {
        try {
          task();
        } catch (const std::exception& later) {
          context.log(LogLevel::warning, later.what());
        }
      }
      if (is_input) throw;
      throw Error(message);
    }
  }

  SimulationOptions options_;
  Scene scene_;

 public:
  Context context;

 private:
  /// A device may have served other simulations before.
  std::map<std::string, double> earlier_timings_;
  std::optional<Pipeline> pipeline_;
  State state_ = State::loaded;
  std::filesystem::path report_path_;
  double step_seconds_ = 0;
  std::size_t launches_ = 0;
};

Simulation::Simulation(const Registry& registry, Source scene, const SimulationOptions& options)
    : run_(std::make_unique<Run>(registry, scene, options)) {}
Simulation::Simulation(const Registry& registry, const std::filesystem::path& scene,
                       const SimulationOptions& options)
    : Simulation(registry, Source{scene.native(), read_source(scene)}, options) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::start() { run_->start(); }
bool Simulation::step() { return run_->step(); }
void Simulation::finish(const std::string& status) { run_->finish(status); }

void Simulation::run() {
  while (step()) {
  }
  finish();
}

double Simulation::time() const { return run_->context.time; }
std::int64_t Simulation::steps() const { return run_->context.steps; }
double Simulation::time_step() const { return run_->time_step(); }
const World& Simulation::world() const { return run_->context.world; }
const Groups& Simulation::groups() const { return run_->context.groups; }
Group& Simulation::group(const std::string& name) const { return run_->context.group({name}); }
const Device& Simulation::device() const { return run_->context.device; }
Statistics Simulation::statistics() const { return run_->statistics(); }
std::string Simulation::summary() const { return run_->summary(); }

std::string Simulation::generated_code() const {
  std::string code;
  for (const auto& evaluation : run_->context.internals().evaluations) code += evaluation->code();
  return code;
}

}  // namespace sphagnum
