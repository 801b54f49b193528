#include "built_in_plugins.hpp"
#include "embedded/plugins/search/neighbors/count.yaml.hpp"
#include "list_search.hpp"

namespace sphagnum {
namespace {

std::unique_ptr<Stage> make_neighbors(Context& context, const Options& options) {
  if (options.has("skin")) context.search().skin = options.real("skin");
  if (auto* search = dynamic_cast<ListSearch*>(&context.search())) {
    search->has_given_skin = search->has_given_skin || options.has("skin");
    if (options.has("lists")) search->shares_lists = options.text("lists").value == "shared";
  }
  Term term = analysis_term(context, options, embedded::count_yaml);
  if (!options.has("count")) return std::make_unique<Stage>();
  term.rename_field("count", options.text("count"));
  return std::make_unique<TermAnalysis>(context, std::move(term));
}

}  // namespace

void add_neighbors(Registry& registry) {
  registry.make_search = [](Context& context) { return std::make_unique<ListSearch>(context); };
  registry.add(StageType{
      .name = "neighbors",
      .doc = "Counts neighbours, or sets the skin of the scheme's lists. Terms get their lists without this "
             "stage.",
      .parameters = {groups_parameter(),
                     from_parameter(),
                     radius_parameter(),
                     {.name = "skin",
                      .doc =
                          "How much farther than their radius the scheme's lists reach, as a fraction of "
                          "it. Default: what is fastest for the flow at the time, or 0.1 on several ranks.",
                      .optional = true,
                      .min = 0,
                      .max = 2},
                     {.name = "lists",
                      .type = ParameterType::text,
                      .doc = "On a GPU, whether each particle has its own list, or 16 share one, which saves "
                             "memory and is slower. Default: shared only if need be.",
                      .optional = true,
                      .choices = {"individual", "shared"}},
                     {.name = "count",
                      .type = ParameterType::name,
                      .doc = "A field to receive the number of other particles nearer than the radius.",
                      .optional = true}},
      .make = make_neighbors,
      .phase = Phase::analysis,
      .runs_split = true});
}

}  // namespace sphagnum
