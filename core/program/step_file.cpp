#include "step_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "config/settings.hpp"
#include "term_uses.hpp"

namespace sphagnum {
namespace {

Text formula_or_none(const Options& options, const char* key) {
  Text formula = text_or_none(options, key);
  if (options.has(key)) formula::parse_expression(formula);
  return formula;
}

void read_rates(const Options& options, StepItem& item) {
  item.parts = options.names("rates");
  item.at = formula_or_none(options, "at");
}

void read_each(const Options& options, StepItem& item) {
  item.statements = formula::parse_statements(options.text(options.has("each") ? "each" : "each_field"));
  item.groups = names_or_none(options, "groups");
  item.only = names_or_none(options, "only");
  item.except = names_or_none(options, "except");
  item.includes_motion = !options.has("motion") || options.boolean("motion");
}

void read_set(const Options& options, StepItem& item) {
  const Setting& entries = options.setting("set");
  for (std::size_t k = 0; k < entries.keys.size(); ++k) {
    const Text& formula = entries.items[k].expect(Setting::Form::text, entries.keys[k].value).text;
    formula::parse_expression(formula);
    item.assignments.emplace_back(entries.keys[k], formula);
  }
}

void read_repeat(const Options& outer, StepItem& item) {
  const Options options(
      outer.setting("repeat"),
      {{.name = "do", .type = ParameterType::list, .doc = "It lists what is repeated."},
       optional_key("until"),
       {.name = "at_most", .type = ParameterType::text, .doc = "It is the greatest number of rounds."},
       optional_key("count", ParameterType::name)},
      {}, "'repeat'");
  item.body = read_step(options.setting("do"));
  item.until = formula_or_none(options, "until");
  item.at_most = formula_or_none(options, "at_most");
  item.count = text_or_none(options, "count");
}

void read_sequence(const Options& options, StepItem& item) { item.body = read_step(options.setting("do")); }

struct ItemForm {
  StepItem::Action action;
  /// The first is the key that tells it from the other forms.
  std::vector<Parameter> keys;
  void (*read)(const Options&, StepItem&);
};

std::vector<ItemForm> item_forms() {
  using Action = StepItem::Action;
  using enum ParameterType;
  return {{Action::rates, {optional_key("rates", names), optional_key("at")}, read_rates},
          {Action::each, {optional_key("each"), optional_key("groups", names)}, read_each},
          {Action::each_field,
           {optional_key("each_field"), optional_key("groups", names), optional_key("only", names),
            optional_key("except", names), optional_key("motion", boolean)},
           read_each},
          {Action::set, {optional_key("set", map)}, read_set},
          {Action::repeat, {optional_key("repeat", map)}, read_repeat},
          {Action::sequence, {optional_key("do", list)}, read_sequence}};
}

StepItem read_item(const Setting& setting) {
  StepItem item{.where = setting.keys.empty() ? setting.where() : setting.keys[0].where};
  if (setting.form == Setting::Form::text && is_identifier(setting.text.value)) {
    item.action = StepItem::Action::rates;
    item.parts = {setting.text.value == "rates" ? Text{std::string(other_terms), item.where} : setting.text};
    return item;
  }
  std::vector<std::string> actions;
  for (ItemForm& form : item_forms()) {
    if (setting.find(actions.emplace_back(form.keys[0].name)) == nullptr) continue;
    form.keys.push_back(optional_key("when"));
    const Options options(setting, form.keys, {}, fmt::format("an item with '{}'", actions.back()));
    item.action = form.action;
    item.when = formula_or_none(options, "when");
    form.read(options, item);
    return item;
  }
  throw InputError(item.where,
                   fmt::format("this item of 'step' does not say what to do, as '- each: ...' does; {}",
                               suggestion(setting.keys.empty() ? "" : setting.keys[0].value, actions)));
}

}  // namespace

std::vector<StepItem> read_step(const Setting& sequence) {
  std::vector<StepItem> items;
  std::ranges::transform(sequence.items, std::back_inserter(items), read_item);
  return items;
}

std::set<std::string> fields_behind(const std::vector<StepItem>& items, const std::string& target) {
  using formula::Expression;
  std::set<std::string> fields;
  for (const StepItem& item : items) {
    fields.merge(fields_behind(item.body, target));
    std::map<std::string, std::set<std::string>> behind_name;
    for (const formula::Statement& statement : item.statements) {
      std::set<std::string> used;
      walk_through({}, statement.value, [&](const Expression& part) {
        if (part.form == Expression::Form::member) used.insert(part.word);
        if (part.form == Expression::Form::name)
          used.insert(behind_name[part.word].begin(), behind_name[part.word].end());
      });
      if (statement.action == formula::Statement::Action::let) {
        behind_name[statement.target] = used;
      } else if (statement.target == target) {
        fields.merge(used);
      }
    }
  }
  return fields;
}

}  // namespace sphagnum
