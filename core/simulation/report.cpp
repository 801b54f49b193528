#include "report.hpp"

#include <nlohmann/json.hpp>

#include "adapters/internals.hpp"
#include "output/output_handle.hpp"

namespace sphagnum {
namespace {

using Json = nlohmann::ordered_json;

Json scene_entry(const Context& context, const RunDescription& description) {
  const World& world = context.world;
  Json entry{{"file", description.scene_file},
             {"dimensions", world.dimensions},
             {"gravity", world.gravity},
             {"start_time", world.start_time},
             {"end_time", world.end_time}};
  if (world.spacing) entry["spacing"] = *world.spacing;
  for (const Group* group : context.groups) {
    Json& facts = entry["groups"][group->name()];
    facts["kind"] = group->kind() == GroupKind::deformable ? group->material : name_of(group->kind());
    if (group->rest_density) facts["rest_density"] = *group->rest_density;
    if (const std::string& totals = notes_on(context, *group).totals; !totals.empty())
      facts["totals"] = totals;
  }
  entry["text"] = description.scene_text;
  return entry;
}

}  // namespace

std::string_view version() { return SPHAGNUM_VERSION; }

void write_report(const std::filesystem::path& path, const Context& context,
                  const RunDescription& description, const Statistics& statistics, const std::string& status,
                  const std::string& error) {
  Json groups = Json::object();
  for (const Group* group : context.groups)
    groups[group->name()] = {{"count", group->total()}, {"lost", group->lost}};
  Json report{{"status", status},
              {"version", version()},
              {"device", context.device.info().name},
              {"parameters", context.world.constants.values},
              {"steps", context.steps},
              {"time", context.time},
              {"rate_evaluations", statistics.rate_evaluations},
              {"list_builds", statistics.list_builds},
              {"launches", statistics.launches},
              {"step_seconds", statistics.step_seconds},
              {"peak_device_bytes", statistics.peak_device_bytes},
              {"groups", groups},
              {"stages", statistics.stage_seconds}};
  if (const auto& partition = context.internals().partition) {
    const auto& relation = model_of(context).shared_relation;
    report["peak_device_bytes"] =
        static_cast<std::size_t>(context.ranks.max(static_cast<double>(statistics.peak_device_bytes)));
    report["ranks"] = {{"count", context.ranks.count()},
                       {"greatest_imbalance", partition->greatest_imbalance()},
                       {"rebalances", partition->rebalances()},
                       {"halo_bytes", context.ranks.sum(relation ? relation->sent_bytes() : 0)},
                       {"migration_bytes", context.ranks.sum(partition->sent_bytes())}};
  }
  if (context.ranks.index() > 0) return;
  if (!error.empty()) report["error"] = error;
  for (const Group* group : context.groups) {
    if (const double greatest = notes_on(context, *group).density_error; greatest > 0)
      report["density_errors"][group->name()] = greatest;
  }
  report["warnings"] = description.warnings.texts();
  report["scene"] = scene_entry(context, description);
  replace_file(path, report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace sphagnum
