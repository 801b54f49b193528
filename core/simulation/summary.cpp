#include "summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace sphagnum {
namespace {

std::size_t needed_bytes(const Context& context) {
  const auto& search = context.internals().search;
  return context.field_bytes() + (search ? search->search().estimated_bytes() : 0);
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

void warn_of_unread_fields(const Context& context, const Pipeline& pipeline, const Group& group,
                           const std::map<const Field*, Location>& new_fields) {
  std::vector<std::string> others;
  for (const Field* field : group.fields()) {
    if (!new_fields.contains(field) && field->declaration().role == FieldRole::state)
      others.push_back(field->name());
  }
  for (const Field* field : group.fields()) {
    if (!new_fields.contains(field) || pipeline.is_read(*field)) continue;
    context.log(LogLevel::warning,
                fmt::format("{}: '{}' is a new field that nothing reads; if it should set another, {}",
                            new_fields.at(field).text(), field->name(), suggestion(field->name(), others)));
  }
}

std::string summary_of(const Context& context, const Pipeline& pipeline) {
  std::string text = "Groups\n";
  for (const Group* group : context.groups) {
    std::vector<std::string> names;
    for (const Field* field : group->fields()) {
      if (field->declaration().role < FieldRole::scratch) names.push_back(field->name());
    }
    text += fmt::format("  {}: {} particles, {}, with {}\n", group->name(), group->total(),
                        name_of(group->kind()), fmt::join(names, ", "));
  }
  text += fmt::format("Memory: about {:.3g} MB on {}\n", static_cast<double>(needed_bytes(context)) / 1e6,
                      context.device.info().name);
  text += fmt::format("Disk: about {:.3g} MB\n", pipeline.output_bytes() / 1e6);
  if (const double duration = context.world.end_time - context.world.start_time; duration > 0) {
    const double step = pipeline.first_time_step();
    text += fmt::format("Time step: at most {:.4g} s, so {:.0f} steps or more\n", step,
                        std::ceil(duration / step));
  }
  return text + "Pipeline\n" + pipeline.description();
}

}  // namespace sphagnum
