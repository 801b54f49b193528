#include <fmt/format.h>

#include <sphagnum/registry.hpp>

#include "internals.hpp"
#include "parallel/halo_relation.hpp"
#include "parallel/halo_transform.hpp"
#include "parallel/split_frozen_pairs.hpp"
#include "program/term_file.hpp"
#include "program/term_uses.hpp"
#include "runtime/basic_transforms.hpp"
#include "runtime/power_audit.hpp"
#include "scheme_recipe.hpp"
#include "solid_transform.hpp"

namespace sphagnum {
namespace {

/// What the model's messages need to know of the plugins that the scene could have used.
void note_known_names(const Registry& registry, Model& model) {
  for (const auto& entry : registry.materials) model.materials.push_back(entry.first);
  for (const auto& [name, type] : registry.stages) {
    if (!type.recipe) continue;
    for (const SchemeFile::Definition& definition : type.recipe->file.definitions)
      model.definers[definition.name.value] = name;
  }
}

}  // namespace

Context::Context(Device of_device, World of_world, const Registry& registry, Log of_log, Ranks of_ranks)
    : internals_(
          new Internals{.registry = registry,
                        .model = {.device = std::move(of_device),
                                  .ranks = std::move(of_ranks),
                                  .world = std::move(of_world),
                                  .log = of_log ? std::move(of_log) : [](LogLevel, const std::string&) {}}}),
      device(internals_->model.device),
      ranks(internals_->model.ranks),
      world(internals_->model.world),
      log(internals_->model.log),
      groups(internals_->model.groups),
      output(ranks.index() == 0),
      time(internals_->model.time),
      steps(internals_->model.steps),
      support(internals_->model.support),
      definitions(internals_->model.definitions) {
  Model& model = internals_->model;
  note_known_names(registry, model);
  model.make_relation = [this](bool is_shared) -> std::unique_ptr<Relation> {
    std::unique_ptr<PairSearch> made = internals_->registry.make_search(*this);
    if (!ranks.is_split()) return std::make_unique<Relation>(std::move(made));
    return std::make_unique<HaloRelation>(std::move(made), world, ranks,
                                          is_shared ? &internals_->partition : nullptr);
  };
  model.make_frozen_pairs = [this](const PairSearch::Pairs& pairs) -> std::unique_ptr<FrozenPairs> {
    if (ranks.is_split()) return std::make_unique<SplitFrozenPairs>(world, pairs);
    return std::make_unique<FrozenPairs>(world, pairs);
  };
  model.transforms = {domain_transform(model),       term_steps_transform(model),
                      solid_transform(*this),        buffer_transform(model, internals_->buffers),
                      finite_check_transform(model), bounds_check_transform(model)};
  if (ranks.is_split()) model.transforms.push_back(halo_transform(model, internals_->partition));
}

// Plugins' objects go first, while all that they may refer to is still there.
Context::~Context() {
  internals_->turnover.reset();
  internals_->stretches.clear();
  internals_->solids.reset();
  internals_->model.shared_relation.reset();
}

Group& Context::group(const Text& name) const { return internals_->model.group(name); }
Groups Context::select(const std::vector<Text>& names) const { return internals_->model.select(names); }
Groups Context::select(const Options& options) const { return internals_->model.select(options); }
Groups Context::of_kind(GroupKind kind) const { return internals_->model.of_kind(kind); }
PairSearch& Context::search() { return internals_->model.relation().search(); }
Solids& Context::solids() const { return *internals_->solids; }
int Context::lanes() const { return internals_->model.lanes(); }
bool Context::is_initialised(const Field& field) const { return internals_->initialised.contains(&field); }

std::string Context::describe_particle(const Group& group, std::size_t index) const {
  return internals_->model.describe_particle(group, index);
}

std::size_t Context::field_bytes() const {
  std::set<const Field*> written;
  for (const auto& stretch : internals_->stretches) {
    for (const Field* field : stretch->work.fields_written()) written.insert(field);
  }
  std::size_t bytes = 0;
  for (const Group* group : groups) {
    for (const Field* field : group->fields()) {
      if (field->uniform() && !written.contains(field) && field->declaration().role != FieldRole::internal)
        continue;
      bytes += group->size() * static_cast<std::size_t>(field->components()) * bytes_of(field->scalar());
    }
  }
  return bytes;
}

const Region& Context::region(const Group& group) const {
  return internals_->regions.at(static_cast<std::size_t>(std::ranges::find(groups, &group) - groups.begin()));
}

void fill_true_shapes(const Context& context) { context.internals().fills_true_shapes = true; }
bool fills_true_shapes(const Context& context) { return context.internals().fills_true_shapes; }

bool is_in_solid(const Context& context, const Vector& point) {
  return context.internals().is_in_solid(point);
}

std::vector<Drawing>& drawings_of(const Context& context) { return context.internals().drawings; }

GroupNotes& notes_on(const Context& context, const Group& group) {
  return context.internals().group_notes[&group];
}

Groups without_gases(const Context& context, Groups groups) {
  std::erase_if(groups, [&](const Group* group) { return notes_on(context, *group).is_gas; });
  return groups;
}

Groups select_liquids(const Context& context, const Options& options) {
  return options.has("groups") ? context.select(options) : without_gases(context, context.select(options));
}

void Solids::attach(Group& solid, const std::string& name, Attachment& /*attachment*/) {
  throw InputError(solid.where,
                   fmt::format("a plugin moves '{}', and cannot attach '{}' to it; leave out the "
                               "one or the other",
                               solid.name(), name));
}

void Solids::refuse_many(const Group& group, const Location& where) const {
  if (!holds_many(group)) return;
  throw InputError(where,
                   fmt::format("'{}' holds many bodies, which have no one motion; give the body that you "
                               "mean a group of its own",
                               group.name()));
}

const TrueShape& true_shape_of(const Context& context, const Group& solid) {
  return context.internals().true_shapes[&solid];
}

Term Context::read_term(Source file) const {
  const TermFile term_file(file);
  return term_file.instantiate(
      internals_->model, Options({}, term_file.stage_parameters(), world.constants, term_file.term.name),
      internals_->replaced_part);
}

void Context::add_term(Term term) {
  if (term.stage.empty()) term.stage = term.name;
  term.role.stage_key = internals_->stage_key;
  if (internals_->replaced_part != nullptr) term.role.part_names = internals_->replaced_part->role.part_names;
  declare_fields(term);
  // A copy, since the function replaces itself while it makes a plugin.
  if (const auto add_part = internals_->add_scheme_part) return add_part(std::move(term));
  keep_term(internals_->model, std::move(term));
}

void keep_term(Model& model, Term term) {
  const auto is_taken = [&](const Term& other) { return other.role.key == term.role.key; };
  for (int count = 1; count == 1 || std::ranges::any_of(model.terms, is_taken); ++count)
    term.role.key = fmt::format("{} {} {}", term.role.stage_key, term.name, count);
  model.terms.push_back(std::move(term));
}

bool Context::terms_mention(const std::string& field) const {
  return std::ranges::any_of(internals_->model.terms,
                             [&](const Term& term) { return TermUses(term).fields_read.contains(field); });
}

std::set<std::string> Context::stages_writing(const Group& group, const std::string& field) const {
  std::set<std::string> stages;
  for (const Term& term : internals_->model.terms) {
    if (has_group(term.groups, &group) && TermUses(term).fields_written.contains(field))
      stages.insert(term.stage);
  }
  return stages;
}

const std::deque<Term>& terms_of(const Context& context) { return model_of(context).terms; }

void set_energy_model(Context& context, EnergyModel model) {
  context.internals().energy_model = std::move(model);
}

std::function<std::vector<std::pair<std::string, double>>()> watch_power(Context& context) {
  Model& model = model_of(context);
  const auto is_audit = [](const auto& transform) {
    return dynamic_cast<PowerAudit*>(transform.get()) != nullptr;
  };
  if (std::ranges::none_of(model.transforms, is_audit))
    model.transforms.push_back(std::make_shared<PowerAudit>(model));
  return [&model] { return PowerAudit::powers(model); };
}

}  // namespace sphagnum
