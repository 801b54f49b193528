#include "scheme_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <typeinfo>
#include <utility>

#include "scene/scene_record.hpp"

namespace sphagnum {

std::vector<SchemeParts::Replacement> SchemeParts::watch(const std::string& scheme,
                                                         const std::function<void()>& call) {
  scheme_ = scheme;
  context_.internals().add_scheme_part = [this](Term part) { add(std::move(part)); };
  call();
  context_.internals().add_scheme_part = {};
  return std::exchange(made_, {});
}

std::vector<SchemeParts::Replacement> SchemeParts::make_plugin(const StageType& type, const Term& part) {
  Context::Internals& internals = context_.internals();
  const auto add_part = std::exchange(internals.add_scheme_part, {});
  internals.replaced_part = &part;
  std::vector<Replacement> made;
  const std::vector<std::string> keys = stage_keys(scene_);
  for (std::size_t k = 0; k < keys.size(); ++k) {
    const Options& options = scene_.stages[k].options;
    if (scene_.stages[k].type == &type)
      made.push_back({type.name, keys[k], options.where(), type.make(context_, options)});
  }
  if (made.empty()) {
    refuse_unless_split(context_, type, type.where);
    const Options& options = defaults_.emplace_back(
        Setting{.text = {"", type.where}}, type.parameters, context_.world.constants,
        fmt::format("'{}', which replaces that part of '{}', must be listed under 'stages', since it",
                    type.name, scheme_));
    made.push_back({type.name, type.name, type.where, type.make(context_, options)});
  }
  internals.replaced_part = nullptr;
  internals.add_scheme_part = add_part;
  return made;
}

void SchemeParts::add(Term part) {
  std::deque<Term>& terms = context_.internals().terms;
  const auto type = scene_.registry.stages.find(part.name);
  if (type == scene_.registry.stages.end() || type->second.phase != Phase::physics) {
    terms.push_back(std::move(part));
    return;
  }
  const auto is_of_plugin = [&](const Term& term) { return term.stage == part.name; };
  const auto served = [&](const Group* group, std::size_t count) {
    return std::any_of(
        terms.begin(), terms.begin() + static_cast<std::ptrdiff_t>(count),
        [&](const Term& term) { return is_of_plugin(term) && std::ranges::count(term.groups, group) > 0; });
  };
  if (!is_replaced(part.name)) {
    const Location& where = type->second.where;
    context_.log(LogLevel::info,
                 fmt::format("{}this plugin replaces the part '{}' of '{}'",
                             where.file.empty() ? "" : where.text() + ": ", part.name, scheme_));
    // A scheme may add a part after the listed stages have been made as ordinary ones.
    std::erase_if(terms, is_of_plugin);
    std::vector<Replacement> made = make_plugin(type->second, part);
    const Stage& stage = *made[0].stage;
    replaced_[part.name] = typeid(stage) == typeid(Stage);
    std::ranges::move(made, std::back_inserter(made_));
  } else if (replaced_.at(part.name) && !part.groups.empty()) {
    // The scheme uses the part again, for other groups.
    const std::size_t earlier = terms.size();
    make_plugin(type->second, part);
    for (std::size_t k = earlier; k < terms.size(); ++k)
      std::erase_if(terms[k].groups, [&](const Group* group) { return served(group, earlier); });
  }
  // Groups that a plugin of terms leaves out keep the scheme's own part.
  if (!replaced_.at(part.name)) return;
  std::erase_if(part.groups, [&](const Group* group) { return served(group, terms.size()); });
  if (!part.groups.empty()) terms.push_back(std::move(part));
}

void refuse_unless_split(const Context& context, const StageType& type, const Location& where) {
  if (!context.ranks.is_split() || type.runs_split) return;
  throw InputError(
      where,
      fmt::format("the stage '{}' cannot run split among ranks; take it out, or run on one rank", type.name));
}

}  // namespace sphagnum
