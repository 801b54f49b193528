#include <fmt/format.h>

#include <sphagnum/kd_tree.hpp>

#include <sphagnum/support/candidates.hpp>
#include "built_in_plugins.hpp"

namespace sphagnum {
namespace {

class NearestStage : public Stage {
 public:
  NearestStage(Context& context, const Options& options)
      : context_(context), source_(context.group(options.text("in"))), k_(options.integer("k")) {
    if (!options.has("id") && !options.has("distance"))
      throw InputError(options.where(),
                       "'nearest' needs the key 'id' or 'distance': a field for its results");
    reads.push_back(&source_.position());
    for (Group* group : context.select(options)) {
      reads.push_back(&group->position());
      targets_.push_back({group, result_field(*group, options, "id", FieldType::integer),
                          result_field(*group, options, "distance", FieldType::real)});
    }
  }

  void run() override {
    std::optional<KdTree> tree;
    for (const auto& [group, ids, distances] : targets_) {
      const Array& queries = group->position().values();
      if (!tree || context_.ranks.is_split()) tree.emplace(tree_for(queries));
      KdTree::Nearest found = group == &source_ ? tree->nearest_others(queries, group->id().values(), k_)
                                                : tree->nearest(queries, k_);
      if (ids != nullptr) ids->edit() = std::move(found.ids);
      if (distances != nullptr) distances->edit() = std::move(found.distances);
    }
  }

 private:
  struct Target {
    Group* group;
    Field* ids;
    Field* distances;
  };

  KdTree tree_for(const Array& queries) const {
    const Array& points = source_.position().values();
    // One more, since a particle may have to pass over itself.
    const Surroundings near = candidates_for_nearest(context_, points, queries, k_ + 1);
    const Array ids = near.rows_of(source_.id().values());
    return KdTree(near.rows_of(points), {.ids = &ids, .period = context_.world.periods()});
  }

  Field* result_field(Group& group, const Options& options, const char* key, FieldType type) {
    if (!options.has(key)) return nullptr;
    const Text& name = options.text(key);
    const Field* known = group.find(name.value);
    if (known != nullptr && (known == &group.id() || !known->declaration().rate.empty())) {
      throw InputError(name.where,
                       fmt::format("'{}' of the group '{}' cannot be replaced; give '{}' a new name, "
                                   "such as 'nearest_{}'",
                                   name.value, group.name(), key, key));
    }
    Field& field = group.declare({.name = name.value,
                                  .type = type,
                                  .unit = type == FieldType::real ? "m" : "",
                                  .count = k_,
                                  .where = name.where});
    writes.push_back(&field);
    return &field;
  }

  const Context& context_;
  const Group& source_;
  int k_;
  std::vector<Target> targets_;
};

}  // namespace

void add_nearest(Registry& registry) {
  registry.add(StageType{
      .name = "nearest",
      .doc =
          "Finds each particle's nearest particles in a group, nearest first, with ties going to the lowest "
          "id. In its own group a particle passes over itself.",
      .parameters = {{.name = "in", .type = ParameterType::text, .doc = "The group that is searched."},
                     {.name = "k",
                      .type = ParameterType::integer,
                      .doc = "How many to find.",
                      .default_value = yaml("1"),
                      .min = 1,
                      .max = 65536},
                     {.name = "id",
                      .type = ParameterType::name,
                      .doc = "A field to receive their k ids; -1 where there is none.",
                      .optional = true},
                     {.name = "distance",
                      .type = ParameterType::name,
                      .doc = "A field to receive their k distances; infinity where there is none.",
                      .optional = true},
                     groups_parameter()},
      .make = construct<NearestStage>,
      .phase = Phase::analysis,
      .runs_split = true});
}

}  // namespace sphagnum
