#include "scheme_instance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "config/settings.hpp"
#include "declarations.hpp"
#include "term_uses.hpp"
#include "updates.hpp"

namespace sphagnum {

SchemeInstance::SchemeInstance(Model& model, const SchemeFile& file, const Options& options,
                               std::function<bool(const Group&)> has_motion)
    : model_(model), file_(file), scope_(file.term), has_motion_(std::move(has_motion)) {
  if (!options.where().file.empty()) scope_.where = options.where();
  scope_.role.part_names = {scope_.name};
  scope_.role.key = "scheme";
  choose_groups(options);
  for (FieldDeclaration& field : scope_.fields) field.where = scope_.where;
  declare_fields(scope_);
  give_values(file.parameters, options, scope_);
  for (const Parameter& parameter : file.parameters) {
    const std::vector<double>& numbers = scope_.parameters.at(parameter.name).numbers;
    if (numbers.size() == 1)
      (parameter.choices.empty() ? model.scheme_constants : choices_)[parameter.name] = numbers[0];
    for (const std::string& word : parameter.choices) choices_[word] = scope_.parameters.at(word).numbers[0];
  }
  define();
  // The scheme's parts then see what all other terms see.
  std::erase_if(scope_.parameters,
                [&](const auto& entry) { return model.definitions.contains(entry.first); });
  for (const auto& [name, first] : file.variables)
    model.globals.declare(variable_key(name.value), Formula(first, constants_).evaluate());
}

void SchemeInstance::choose_groups(const Options& options) {
  scope_.groups = file_.kinds && !options.has("groups") ? model_.groups : model_.select(options);
  const Groups allowed = file_.kinds ? model_.select(*file_.kinds) : model_.groups;
  std::erase_if(scope_.groups, [&](const Group* group) {
    return !has_group(allowed, group) || group->kind() == GroupKind::wall ||
           group->kind() == GroupKind::deformable || has_motion_(*group);
  });
  if (scope_.groups.empty() && file_.kinds && !file_.kinds->empty()) {
    throw InputError(scope_.where, fmt::format("{} needs a group of the kind '{}'", scope_.name,
                                               fmt::join(words_of(*file_.kinds), "' or '")));
  }
  // The other groups keep what their material would have had integrated, unless a term derives it.
  for (const Group* group : model_.groups) {
    for (Field* field : group->fields()) {
      if (!has_group(moved(), group)) field->drop_rate();
    }
  }
}

std::vector<SchemeFile::Definition> SchemeInstance::definitions() const {
  std::vector<SchemeFile::Definition> all = file_.definitions;
  if (model_.chosen_kernel.empty()) return all;
  const Text& support = model_.chosen_kernel.at("support");
  const auto is_support = [](const SchemeFile::Definition& known) { return known.name.value == "support"; };
  if (std::ranges::any_of(all, is_support)) {
    all.push_back({{"support"}, support});
  } else {
    // Each term's kernel reaches as far as its radius.
    const double ratio = Formula(support, {{{"h", 1}}, model_.world.dimensions}).evaluate()[0];
    all.push_back({{"h"}, {fmt::format("radius / {}", ratio), support.where}});
  }
  all.push_back({{"kernel_slope"}});
  all.push_back({{"kernel"}, model_.chosen_kernel.at("kernel")});
  return all;
}

void SchemeInstance::define() {
  constants_ = {model_.scheme_constants, model_.world.dimensions};
  if (model_.world.spacing) constants_.values.try_emplace("spacing", *model_.world.spacing);
  // A definition that uses one of these is kept as a formula, for each term to work out.
  std::vector<std::string> unknowns{"d", "radius"};
  for (const auto& [name, text, when] : definitions()) {
    if (!holds(when)) continue;
    if (text.empty()) {
      model_.definitions.erase(name.value);
      continue;
    }
    if (name.value == "kernel") kernel_place_ = text.where;
    const Formula formula(text, constants_, unknowns);
    if (formula.components() != 1)
      throw InputError(text.where, fmt::format("'{}' must be one number", name.value));
    const double value = formula.evaluate(std::vector<double>(unknowns.size()))[0];
    if (name.value == "support") {
      if (!formula.is_constant() || !(value > 0) || !std::isfinite(value))
        throw InputError(text.where, "the support must be a number above zero, the same for all terms");
      model_.support = value;
      continue;
    }
    if (formula.is_constant() && !std::isfinite(value))
      throw InputError(text.where, fmt::format("'{}' must be finite, but it is {}", name.value, value));
    model_.definitions[name.value] = formula.is_constant() ? fmt::format("{}", value) : text.value;
    std::erase(unknowns, name.value);
    constants_.values.erase(name.value);
    if (formula.is_constant()) {
      constants_.values[name.value] = value;
    } else {
      unknowns.push_back(name.value);
    }
  }
}

void SchemeInstance::change_parameter(const std::string& name, const std::vector<double>& numbers) {
  if (numbers.size() != 1) return;
  model_.scheme_constants[name] = numbers[0];
  define();
}

double SchemeInstance::number(const Text& formula) const {
  const std::vector<double> numbers = Formula(formula, constants_).evaluate();
  if (numbers.size() != 1) throw InputError(formula.where, "this must be one number");
  return numbers[0];
}

bool SchemeInstance::holds(const Text& condition) const {
  if (condition.empty()) return true;
  Constants known = constants_;
  for (const auto& [word, value] : choices_) known.values[word] = value;
  return Formula(condition, known).evaluate()[0] != 0;
}

Groups SchemeInstance::select(const std::vector<Text>& names) const {
  const auto is_named = [&](const char* word) { return std::ranges::count(names, word, &Text::value) > 0; };
  std::vector<Text> plain = names;
  std::erase_if(plain, [](const Text& name) { return name.value == "moved" || name.value == "fixed_wall"; });
  const Groups named = model_.select(plain);
  Groups groups = is_named("moved") ? moved() : Groups{};
  for (Group* group : model_.groups) {
    const bool is_fixed_wall = group->kind() == GroupKind::wall && !has_motion_(*group);
    if (!has_group(groups, group) && (has_group(named, group) || (is_fixed_wall && is_named("fixed_wall"))))
      groups.push_back(group);
  }
  return groups;
}

Term SchemeInstance::term_of(const SchemeFile::Part& part) const {
  const TermFile& file = part.file;
  Term term = file.term;
  term.stage = scope_.name;
  term.where = scope_.where;
  term.role.part_names = part.names;
  term.groups = file.groups.empty() ? moved() : select(file.groups);
  if (!file.from.empty() || TermUses(term).has_pairs)
    term.from = file.from.empty() ? term.groups : select(file.from);
  file.choose_sources(term, [&](const std::vector<Text>& names) { return select(names); });
  term.parameters = scope_.parameters;
  term.units.insert(scope_.units.begin(), scope_.units.end());
  std::vector<Parameter> own = file.parameters;
  std::erase_if(own, [&](const Parameter& key) {
    return std::ranges::count(file_.parameters, key.name, &Parameter::name) > 0;
  });
  const Options defaults(Setting{.text = {"", file.term.where}}, own, model_.world.constants,
                         fmt::format("under its 'parameters', the scheme with the part '{}'", term.name));
  give_values(own, defaults, term);
  // The part's own come first, and so are found first.
  std::ranges::copy(scope_.functions, std::back_inserter(term.functions));
  for (const Text& name : part.derives) {
    for (const Group* group : term.groups) group->field(name.value, name.where).drop_rate();
  }
  return term;
}

Global& SchemeInstance::variable(const Text& name) const {
  const auto has_name = [&](const auto& entry) { return entry.first.value == name.value; };
  if (std::ranges::any_of(file_.variables, has_name))
    return model_.globals.declare(variable_key(name.value), {});
  throw InputError(
      name.where,
      fmt::format("the scheme has no variable '{0}'; declare it, as in 'variables: {{{0}: 0}}'", name.value));
}

Program::ForEach SchemeInstance::updates_of(const StepItem& item) const {
  const bool is_by_field = item.action == StepItem::Action::each_field;
  Program::ForEach result;
  for (Group* group : !item.groups.empty() ? select(item.groups) : is_by_field ? model_.groups : moved()) {
    std::vector<formula::Statement> statements =
        is_by_field ? each_field(item, *group, has_group(moved(), group), file_.copies)
                    : each_particle(item, *group);
    if (!statements.empty()) result.updates.emplace_back(group, std::move(statements));
  }
  return result;
}

Program::Rates SchemeInstance::rates_of(const StepItem& item, bool has_updates) const {
  const double at = !item.at.empty() ? number(item.at) : has_updates ? 1 : 0;
  if (at >= 0 && at <= 1) return {item.parts, at};
  throw InputError(item.at.where,
                   fmt::format("'at' is a fraction of the step, from 0 to 1, but it is {}", at));
}

void SchemeInstance::add_nodes(const std::vector<StepItem>& items, std::vector<Program::Node>& nodes,
                               bool& has_updates) const {
  using Action = StepItem::Action;
  for (const StepItem& item : items) {
    if (!holds(item.when)) continue;
    if (item.action == Action::sequence) add_nodes(item.body, nodes, has_updates);
    if (item.action == Action::rates) nodes.emplace_back().action = rates_of(item, has_updates);
    if (item.action == Action::each || item.action == Action::each_field) {
      nodes.emplace_back().action = updates_of(item);
      has_updates = true;
    }
    for (const auto& [name, text] : item.assignments)
      nodes.emplace_back().action =
          Program::Assignment{&variable(name), formula::parse_expression(text), name.value};
    if (item.action != Action::repeat) continue;
    Program::Repeat loop{.at_most = formula::parse_expression(item.at_most), .where = item.where};
    if (!item.until.empty()) loop.until = formula::parse_expression(item.until);
    if (!item.count.empty()) loop.count = &variable(item.count);
    if (loop.count != nullptr && loop.count->numbers.size() != 1)
      throw InputError(item.count.where, "'count' needs a variable that is one number");
    add_nodes(item.body, loop.body, has_updates);
    nodes.emplace_back().action = std::move(loop);
  }
}

Program SchemeInstance::program() const {
  Program program{.scope = scope_, .time_step = formula::parse_expression(file_.time_step)};
  bool has_updates = false;
  add_nodes(file_.step, program.step, has_updates);
  for (const SchemeFile::Part& part : file_.parts)
    std::ranges::copy(part.names, std::back_inserter(program.part_names));
  return program;
}

}  // namespace sphagnum
