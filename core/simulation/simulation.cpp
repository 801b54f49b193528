// What a host calls. Run does the work.
#include <fmt/format.h>

#include <sphagnum/internal/limits.hpp>

#include "checker/checks.hpp"
#include "run.hpp"

namespace sphagnum {
namespace {

Group& solid_named(const Context& context, const std::string& name) {
  Group& group = context.group({name});
  if (is_solid(group.kind())) return group;
  throw InputError(
      {}, fmt::format("'{}' is of the kind '{}', not a wall or a body", name, name_of(group.kind())));
}

Group& single_solid_named(const Context& context, const std::string& name) {
  Group& group = solid_named(context, name);
  context.solids().refuse_many(group, {});
  return group;
}

}  // namespace

Simulation::Simulation(const Registry& registry, Source scene, const SimulationOptions& options) {
  options.ranks.together([&] { run_ = std::make_unique<Run>(registry, scene, options); });
}

Simulation::Simulation(const Registry& registry, const std::filesystem::path& scene,
                       const SimulationOptions& options) {
  options.ranks.together(
      [&] { run_ = std::make_unique<Run>(registry, Source{scene.native(), read_source(scene)}, options); });
}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::start() { run_->start(); }

bool Simulation::step_towards(double stop) {
  if (run_->is_in_callback) throw Error("a callback cannot take steps itself");
  if (!run_->can_step() || run_->context.ranks.any(run_->is_cancelled.exchange(false))) return false;
  run_->step(stop);
  run_->is_in_callback = true;
  try {
    // By index, since a callback may add another.
    for (std::size_t k = 0, count = run_->callbacks.size(); k < count; ++k)
      run_->context.ranks.together([&] { run_->callbacks[k](*this); });
  } catch (...) {
    run_->is_in_callback = false;
    throw;
  }
  run_->is_in_callback = false;
  return true;
}

bool Simulation::step() { return step_towards(world().end_time); }

bool Simulation::advance_to(double target) {
  run_->resume();
  const double slack = time_slack(target);
  const double end = world().end_time;
  if (!std::isfinite(target) || target + slack < time())
    throw InputError({}, fmt::format("cannot advance to t = {} s from t = {} s", target, time()));
  if (target - slack > end) {
    throw InputError({}, fmt::format("cannot advance to t = {} s, since the scene ends at {} s; raise its "
                                     "'end_time'",
                                     target, end));
  }
  const double stop = target + slack >= end ? end : target;
  start();
  while (time() + (stop == end ? 0 : slack) < stop) {
    if (!run_->can_step()) throw Error("the simulation has finished, and cannot go on");
    if (!step_towards(stop)) return false;
  }
  return true;
}

bool Simulation::run() {
  while (run_->can_step()) {
    if (!step()) return false;
  }
  finish();
  return true;
}

void Simulation::finish(const std::string& status) { run_->finish(status); }
void Simulation::cancel() noexcept { run_->is_cancelled = true; }

void Simulation::on_step(std::function<void(Simulation&)> callback) {
  if (!callback) throw InputError({}, "the callback is empty");
  run_->callbacks.push_back(std::move(callback));
}

bool Simulation::is_over() const { return run_->is_over(); }
double Simulation::time() const { return run_->context.time; }
std::int64_t Simulation::steps() const { return run_->context.steps; }
double Simulation::time_step() const { return run_->time_step(); }

std::size_t Simulation::count(const std::string& name) {
  run_->begin();
  return group(name).total();
}

std::vector<Id> Simulation::ids(const std::string& name) {
  run_->begin();
  return run_->host->particles.ids(group(name));
}

std::vector<std::string> Simulation::fields(const std::string& name) const {
  std::vector<std::string> names;
  for (const Field* field : group(name).fields()) {
    if (!field->name().starts_with('_')) names.push_back(field->name());
  }
  return names;
}

int Simulation::components(const std::string& name, const std::string& field) const {
  return ParticleAccess::field(group(name), field).components();
}

std::vector<double> Simulation::read(const std::string& name, const std::string& field) {
  return run_->host->read(group(name), field, nullptr);
}

std::vector<double> Simulation::read(const std::string& name, const std::string& field,
                                     const std::vector<Id>& ids) {
  return run_->host->read(group(name), field, &ids);
}

void Simulation::write(const std::string& name, const std::string& field, const std::vector<double>& values) {
  run_->host->write(group(name), field, nullptr, values);
}

void Simulation::write(const std::string& name, const std::string& field, const std::vector<Id>& ids,
                       const std::vector<double>& values) {
  run_->host->write(group(name), field, &ids, values);
}

std::vector<Id> Simulation::add_particles(const std::string& name, const std::vector<double>& positions,
                                          const std::map<std::string, std::vector<double>>& values) {
  run_->begin_particle_change();
  std::vector<Id> added = run_->host->particles.add(group(name), positions, values);
  if (!added.empty()) run_->end_change(true);
  return added;
}

void Simulation::remove_particles(const std::string& name, const std::vector<Id>& ids) {
  run_->begin_particle_change();
  run_->host->particles.remove(group(name), ids);
  if (!ids.empty()) run_->end_change(true);
}

const Array& Simulation::lend(const std::string& name, const std::string& field) {
  run_->begin();
  return ParticleAccess::field(group(name), field).values();
}

Array& Simulation::lend_to_write(const std::string& name, const std::string& field) {
  run_->begin_particle_change();
  Array& array = run_->host->particles.lend_to_write(group(name), ParticleAccess::field(group(name), field));
  run_->end_change(true);
  return array;
}

std::vector<double> Simulation::parameter(const std::string& stage, const std::string& name) {
  return run_->host->parameter(stage, name);
}

void Simulation::set_parameter(const std::string& stage, const std::string& name,
                               const std::vector<double>& numbers) {
  run_->host->set_parameter(stage, name, numbers);
}

Pose Simulation::pose(const std::string& solid) {
  run_->begin();
  return run_->context.internals().solids->centered_pose(single_solid_named(run_->context, solid));
}

void Simulation::set_motion(const std::string& solid, const Pose& pose) {
  run_->begin_change();
  run_->host->steer(single_solid_named(run_->context, solid), pose);
}

Load Simulation::force(const std::string& solid) {
  return run_->host->load_on(solid_named(run_->context, solid));
}

TableRow Simulation::latest_row(const std::string& table) {
  run_->start();
  return run_->host->latest_row(table);
}

Snapshot Simulation::snapshot() { return run_->snapshot(); }
void Simulation::restore(const Snapshot& snapshot) { run_->restore(snapshot); }
void Simulation::checkpoint() { run_->checkpoint(); }

const World& Simulation::world() const { return run_->context.world; }
const Device& Simulation::device() const { return run_->context.device; }
Statistics Simulation::statistics() const { return run_->statistics(); }
std::string Simulation::summary() const { return run_->summary(); }

std::string Simulation::check_terms() {
  Context::Internals& internals = run_->context.internals();
  check_units(internals.model, internals.program, internals.stretches);
  check_overwrites(internals.model, internals.stretches);
  check_differences(internals.model, internals.stretches);
  return check_claims(internals.model, internals.energy_model.formula);
}

std::string Simulation::generated_code() const {
  std::string code;
  for (const auto& stretch : run_->context.internals().stretches) code += stretch->code();
  return code;
}

const Groups& Simulation::groups() const {
  for (const Group* each : run_->context.groups) gather_levels(run_->context, *each);
  return run_->context.groups;
}

Group& Simulation::group(const std::string& name) const {
  Group& found = run_->context.group({name});
  gather_levels(run_->context, found);
  return found;
}

bool Simulation::was_run_before() const { return run_->was_run_before(); }
bool Simulation::has_written() const { return run_->context.output.has_begun(); }

}  // namespace sphagnum
