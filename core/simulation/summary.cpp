#include "summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "level_costs.hpp"

namespace sphagnum {
namespace {

/// The device memory that the fields and the lists will take once the run is under way.
std::size_t needed_bytes(const Context& context) {
  // A refined scene has the fields again, for its output.
  std::size_t bytes = context.field_bytes();
  for (const Context* level : levels_of(context)) bytes += needed_bytes(*level);
  const auto& relation = model_of(context).shared_relation;
  return bytes + (relation && levels_of(context).empty() ? relation->search().estimated_bytes() : 0);
}

/// An estimate of all that the run writes.
double output_bytes(const Context& context, const StageList& stages, double step) {
  const double duration = context.world.end_time - context.world.start_time;
  double sum = 0;
  for (const StageSlot& slot : stages.slots) {
    const std::optional<double>& every = slot.stage->every;
    const double interval = every == 0.0 ? step : every.value_or(duration);
    sum += slot.stage->output_bytes() * (1 + (duration > 0 ? std::ceil(duration / interval - 1e-6) : 0));
  }
  return sum;
}

std::string describe_kernels(const Context& context, const StageSlot& slot) {
  const Context::Internals& internals = context.internals();
  if (slot.phase == Phase::scheme && internals.executor != nullptr) return internals.executor->description();
  std::string text;
  for (const auto& stretch : internals.stretches) {
    const Work& work = stretch->work;
    if (slot.phase == Phase::scheme
            ? work.purpose == Purpose::step
            : work.purpose == Purpose::analysis && work.fields_written() == slot.stage->writes)
      text += stretch->description();
  }
  return text;
}

std::string describe_pipeline(const Context& context, const StageList& stages) {
  std::string text = "Pipeline\n";
  if (const std::string kernels = stages.start().description(); !kernels.empty())
    text += "  start\n" + kernels;
  for (const StageSlot& slot : stages.slots) {
    const std::string kernels = describe_kernels(context, slot);
    const bool is_fused = std::ranges::count(terms_of(context), slot.name, &Term::stage) > 0;
    if (slot.phase == Phase::scheme ? kernels.empty() : slot.stage->writes.empty() && is_fused) continue;
    const std::optional<double>& every = slot.stage->every;
    const std::string timetable = every == 0.0 ? ", every step"
                                  : every      ? fmt::format(", every {} s", *every)
                                               : "";
    text += fmt::format("  {}{}\n{}", slot.name, timetable, kernels);
  }
  return text;
}

}  // namespace

void refuse_if_too_large(const Context& context, const Scene& scene) {
  const DeviceInfo& device = context.device.info();
  if (needed_bytes(context) <= device.memory_bytes) return;
  throw InputError(
      {scene.name},
      fmt::format(
          "the scene needs about {} bytes, but {} has {}; widen the spacing, or choose another device",
          needed_bytes(context), device.name, device.memory_bytes));
}

void warn_of_unread_fields(const Context& context, const StageList& stages, const Group& group,
                           const std::map<const Field*, Location>& new_fields) {
  std::vector<std::string> others;
  for (const Field* field : group.fields()) {
    if (!new_fields.contains(field) && field->declaration().role == FieldRole::state)
      others.push_back(field->name());
  }
  for (const Field* field : group.fields()) {
    if (!new_fields.contains(field) || stages.is_read(*field)) continue;
    context.log(LogLevel::warning,
                fmt::format("{}: '{}' is a new field that nothing reads; if it should set another, {}",
                            new_fields.at(field).text(), field->name(), suggestion(field->name(), others)));
  }
}

double expected_time_step(const Context& context, const StageList& stages) {
  const double share = context.internals().solids->step_share();
  double step = stages.scheme().time_step();
  for (const auto& stretch : context.internals().stretches)
    step = std::min(step, share * stretch->constant_time_step_limit());
  return share * step;
}

std::string summary_of(const Context& context, const StageList& stages, const Refinement* refinement) {
  const std::optional<LevelCosts> levels =
      refinement != nullptr ? std::optional(LevelCosts(*refinement)) : std::nullopt;
  const double step = levels ? levels->step() : expected_time_step(context, stages);
  std::string text = "Groups\n";
  for (const Group* group : context.groups) {
    std::vector<std::string> names;
    for (const Field* field : group->fields()) {
      if (field->declaration().role < FieldRole::scratch) names.push_back(field->name());
    }
    text +=
        fmt::format("  {}: {} particles, {}, with {}\n", group->name(),
                    levels ? levels->count(*group) : group->total(), group->material, fmt::join(names, ", "));
  }
  if (levels) text += levels->description();
  text += fmt::format("Memory: about {:.3g} MB on {}\n", static_cast<double>(needed_bytes(context)) / 1e6,
                      context.device.info().name);
  text += fmt::format("Disk: about {:.3g} MB\n",
                      output_bytes(context, stages, step) * (levels ? levels->growth() : 1) / 1e6);
  if (const double duration = context.world.end_time - context.world.start_time; duration > 0) {
    text += std::isinf(step) ? "Time step: it follows from the first evaluation\n"
                             : fmt::format("Time step: at most {:.4g} s, so {:.0f} step{} or more\n", step,
                                           std::ceil(duration / step), duration > step ? "s" : "");
  }
  return text + stages.parts().description() + describe_pipeline(context, stages);
}

}  // namespace sphagnum
