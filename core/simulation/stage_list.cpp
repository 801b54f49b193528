#include "stage_list.hpp"

#include <fmt/format.h>

#include <utility>

#include "adapters/globals_table.hpp"
#include "adapters/solid_transform.hpp"
#include "scene/scene_record.hpp"

namespace sphagnum {
namespace {

void refuse_unused_materials(const Context& context) {
  for (const Group* group : context.groups) {
    if (group->kind() == GroupKind::deformable && !notes_on(context, *group).is_deformed) {
      throw InputError(group->where,
                       fmt::format("only the scheme flow moves '{}', which is of the kind '{}'; list 'flow' "
                                   "under 'stages', in place of any other scheme",
                                   group->name(), group->material));
    }
    const std::optional<GroupNotes::OwnState>& state = notes_on(context, *group).own_state;
    if (!state || state->is_taken) continue;
    throw InputError(
        state->where,
        fmt::format("only the scheme flow gives a fluid that it moves an equation of state of its "
                    "own; choose flow, or take 'sound_speed' and 'exponent' out of '{}'",
                    group->name()));
  }
}

}  // namespace

StageList::StageList(Context& context, const Scene& scene) : context_(context), parts_(context, scene) {
  std::vector<const Entry<StageType>*> entries;
  entries.reserve(scene.stages.size());
  for (const auto& entry : scene.stages) {
    entries.push_back(&entry);
    context.internals().listed_stages.insert(entry.type->name);
    refuse_unless_split(context, *entry.type, entry.options.where());
    if (entry.type->definitions.empty()) continue;
    if (!std::exchange(model_of(context).chosen_kernel, entry.type->definitions).empty())
      throw InputError(entry.options.where(), "a scene has one smoothing kernel, and this is its second");
  }
  const auto others = std::ranges::stable_partition(
      entries, [](const auto* entry) { return entry->type->phase == Phase::scheme; });
  if (others.begin() == entries.begin())
    slots.push_back({"terms", Phase::scheme, {}, scene.registry.make_default_scheme(context)});
  const std::vector<std::string> keys = stage_keys(scene);
  for (const Entry<StageType>* entry : entries) {
    const auto& [type, options] = *entry;
    const std::string& key = keys[static_cast<std::size_t>(entry - scene.stages.data())];
    const std::optional<std::size_t>& level = context.internals().level;
    if (parts_.is_replacement(type->name) ||
        (level && !context.internals().nesting->repeats(*level, key, type->phase)))
      continue;
    StageSlot slot{type->name, type->phase, options.where(), nullptr, key, type, &options};
    context.internals().stage_key = slot.key;
    const auto make = [&] { slot.stage = entry->type->make(context, entry->options); };
    std::vector<SchemeParts::Replacement> replacements;
    if (type->phase == Phase::scheme) {
      replacements = parts_.watch(type->name, make);
    } else {
      make();
    }
    if (options.has("every") && type->phase >= Phase::analysis) slot.stage->every = options.real("every");
    add_slot(std::move(slot));
    adopt(std::move(replacements));
  }
  refuse_unused_materials(context);
  scheme_ = dynamic_cast<Scheme*>(slots[0].stage.get());
  if (scheme_ == nullptr)
    throw Error(fmt::format("the plugin '{}' calls itself a scheme, but is no Scheme", slots[0].name));
}

void StageList::add_slot(StageSlot slot) {
  for (const auto& claim : context_.output.claims()) {
    if (claimed_.insert(claim.first).second) slot.files.insert(claim.first);
  }
  slots.push_back(std::move(slot));
}

Stage& StageList::enter(const StageSlot& slot) const {
  context_.internals().stage_key = slot.key;
  return *slot.stage;
}

void StageList::adopt(std::vector<SchemeParts::Replacement> replacements) {
  for (auto& [type, options, key, stage] : replacements) {
    const auto listed = std::ranges::find(slots, key, &StageSlot::key);
    if (listed != slots.end()) slots.erase(listed);
    slots.push_back({type->name, Phase::physics, options->where(), std::move(stage), key, type, options});
  }
}

void StageList::add_suppliers() {
  const auto is_missing = [&](const std::string& field) {
    return context_.is_wanted(field) && !context_.promised_fields.contains(field) &&
           std::ranges::none_of(context_.groups, [&](const Group* group) { return group->find(field); });
  };
  for (const auto& [name, type] : context_.internals().registry.stages) {
    if (std::ranges::none_of(type.supplies, is_missing) ||
        std::ranges::count(slots, name, &StageSlot::name) > 0)
      continue;
    refuse_unless_split(context_, type, type.where);
    const Options defaults({}, type.parameters, context_.world.constants, name);
    context_.internals().stage_key = name;
    slots.insert(slots.begin() + 1, {name, type.phase, {}, type.make(context_, defaults)});
  }
}

void StageList::add_tables_of_globals() {
  for (std::size_t k = 0, count = slots.size(); k < count; ++k) {
    const StageSlot& slot = slots[k];
    if (slot.phase > Phase::physics || slot.options == nullptr || !slot.options->has("every")) continue;
    const std::string key = "table of " + slot.key;
    context_.internals().stages_on_levels[key].needs_gathering = false;
    if (std::unique_ptr<Stage> table = make_globals_table(context_, slot.key, *slot.options))
      add_slot({"table of " + slot.name, Phase::output, slot.where, std::move(table), key});
  }
}

void StageList::prepare() {
  add_suppliers();
  for (const StageSlot& slot : slots) enter(slot).declare();
  Context::Internals& internals = context_.internals();
  start_ =
      internals.stretches.emplace_back(std::make_unique<Stretch>(internals.model, Purpose::start, "start"))
          .get();
  // Analysis may join the terms and so make earlier analysis a part of them too, and the scheme must see them
  // all.
  for (auto slot = slots.rbegin(); slot != slots.rend(); ++slot) {
    if (slot->phase == Phase::analysis) enter(*slot).prepare();
  }
  std::vector<SchemeParts::Replacement> late =
      parts_.watch(slots[0].name, [&] { enter(slots[0]).prepare(); });
  parts_.check_replacements();
  for (const SchemeParts::Replacement& replacement : late) {
    internals.stage_key = replacement.key;
    replacement.stage->declare();
  }
  adopt(std::move(late));
  add_tables_of_globals();
  for (const StageSlot& slot : slots) {
    if (slot.phase != Phase::analysis && slot.stage.get() != scheme_) enter(slot).prepare();
  }
  attach_buffers(internals.buffers, internals.model);
  internals.solids->declare();
  fill_stretches();
  warn_of_lost_reactions(context_);
  warn_of_stale_reads();
}

void StageList::fill_stretches() {
  Context::Internals& internals = context_.internals();
  for (const Term& term : internals.model.terms) WorkBuilder(internals.model, start_->work).add_start(term);
  finish_works(internals.model, {&start_->work});
  for (const auto& plan : internals.planners) plan();
  for (const auto& stretch : internals.stretches) {
    if (stretch->work.purpose > Purpose::start) continue;
    for (const Field* field : stretch->work.fields_read()) read_by_terms_.insert(field);
  }
  for (const Field* field : internals.turnover.emplace(context_).reads()) read_by_terms_.insert(field);
  needed_each_step_ = read_by_terms_;
  for (const auto& stretch : internals.stretches) {
    if (stretch->work.purpose != Purpose::step) continue;
    for (const Field* field : stretch->work.fields_written()) needed_each_step_.erase(field);
  }
}

void StageList::warn_of_stale_reads() const {
  for (auto slot = slots.begin(); slot != slots.end(); ++slot) {
    for (auto later = slot + 1; slot->phase >= Phase::analysis && later != slots.end(); ++later) {
      const auto field = std::ranges::find_first_of(slot->stage->reads, later->stage->writes);
      if (later->phase != Phase::analysis || field == slot->stage->reads.end() ||
          std::ranges::count(slot->stage->writes, *field) > 0)
        continue;
      context_.log(LogLevel::warning,
                   fmt::format("{}: '{}' reads '{}' before '{}' has brought it up to date; list it later",
                               slot->where.text(), slot->name, (*field)->name(), later->name));
    }
  }
}

void finish_loading(Context& context) {
  Context::Internals& internals = context.internals();
  for (const auto& [name, boundary] : internals.open_boundaries) boundary->place();
  internals.solids->prepare();
  internals.true_shapes.clear();
  for (const auto& stretch : internals.stretches) stretch->compile();
}

bool StageList::is_read(const Field& field) const {
  return read_by_terms_.contains(&field) || context_.requested_fields.contains(field.name()) ||
         std::ranges::any_of(slots, [&](const StageSlot& slot) {
           return slot.phase != Phase::output && std::ranges::count(slot.stage->reads, &field) > 0;
         });
}

bool StageList::derives(const Field& field) const {
  const auto is_analysed = [&](const StageSlot& slot) {
    return slot.phase == Phase::analysis && std::ranges::count(slot.stage->writes, &field) > 0;
  };
  return starts_afresh(field) || std::ranges::any_of(slots, is_analysed) ||
         std::ranges::any_of(context_.internals().stretches,
                             [&](const auto& stretch) { return stretch->work.derives(field); });
}

}  // namespace sphagnum
