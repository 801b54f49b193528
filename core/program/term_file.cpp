#include "term_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "config/settings.hpp"
#include "declarations.hpp"
#include "formula/syntax.hpp"

namespace sphagnum {
namespace {

std::vector<Parameter> pass_keys() {
  return {optional_key("before"), optional_key("pair"), optional_key("after")};
}

/// Syntax errors are reported even if the scene does not use the term.
Text statements_of(const Options& options, const char* key) {
  Text text = text_or_none(options, key);
  formula::parse_statements(text);
  return text;
}

/// Finds `pair:` as a key at any depth, and as a line of a block of statements.
void refuse_pair_under(const Setting& block, const char* key) {
  const std::string& text = block.text.value;
  std::size_t line = text.find("pair:");
  while (line != std::string::npos && line > 0 && text[line - 1] != '\n') line = text.find("pair:", line + 1);
  const auto pair = std::ranges::find(block.keys, "pair", &Text::value);
  if (pair != block.keys.end() || line != std::string::npos) {
    throw InputError(
        pair != block.keys.end() ? pair->where : block.text.at(line),
        fmt::format("'{0}' has no neighbours, so 'pair' cannot stand under it; gather the sum into "
                    "a scratch field with a 'pair' beside '{0}'{1}",
                    key, key == std::string_view("step") ? ", and read that field here" : ""));
  }
  for (const Setting& item : block.items) refuse_pair_under(item, key);
}

Pass read_pass(const Options& options) {
  return {statements_of(options, "before"), statements_of(options, "pair"), statements_of(options, "after")};
}

std::string joined(const std::vector<Text>& names) {
  return fmt::format("{}", fmt::join(words_of(names), ", "));
}

}  // namespace

TermFile::TermFile(const Setting& root) {
  for (const char* key : {"start", "step"}) {
    if (const Setting* block = root.find(key)) refuse_pair_under(*block, key);
  }
  std::vector<Parameter> keys = pass_keys();
  keys.insert(
      keys.end(),
      {{.name = "name", .type = ParameterType::name, .doc = "It is the name by which scenes use the term."},
       optional_key("doc"),
       optional_key("replaces", ParameterType::names),
       optional_key("groups", ParameterType::names),
       optional_key("from", ParameterType::names),
       optional_key("radius"),
       optional_key("passes", ParameterType::list),
       optional_key("start"),
       optional_key("step"),
       optional_key("time_step")});
  std::ranges::copy(declaration_keys(), std::back_inserter(keys));
  const Options options(root, keys, {}, "a term file");
  doc = text_or_none(options, "doc").value;
  term = {.name = options.text("name").value,
          .stage = options.text("name").value,
          .where = options.where("name"),
          .radius = text_or_none(options, "radius"),
          .passes = {read_pass(options)},
          .start = statements_of(options, "start"),
          .step = statements_of(options, "step"),
          .time_step = text_or_none(options, "time_step")};
  groups = names_or_none(options, "groups");
  from = names_or_none(options, "from");
  replaces = names_or_none(options, "replaces");
  parameters = read_declarations(options, term);
  if (!term.globals.empty()) refuse_table_keys(parameters, options.where("parameters"));
  if (!options.has("passes")) return;
  for (const Parameter& key : pass_keys()) {
    if (!options.has(key.name)) continue;
    throw InputError(options.where(key.name),
                     fmt::format("'{}' cannot stand beside 'passes'; move it into one of them", key.name));
  }
  term.passes.clear();
  for (const Setting& pass : options.setting("passes").items)
    term.passes.push_back(read_pass({pass, pass_keys(), {}, "a pass"}));
}

std::vector<Parameter> TermFile::stage_parameters() const {
  std::vector<Parameter> all = parameters;
  all.push_back(groups.empty() ? groups_parameter() : groups_parameter(joined(groups)));
  all.push_back(from.empty() ? from_parameter() : from_parameter(joined(from)));
  if (std::ranges::count(parameters, "radius", &Parameter::name) == 0) {
    all.push_back(term.radius.empty() ? radius_parameter() : radius_parameter(term.radius.value));
  }
  if (!term.globals.empty()) std::ranges::copy(table_parameters(term.name), std::back_inserter(all));
  return all;
}

Term TermFile::instantiate(const Model& model, const Options& options, const Term* part) const {
  Term result = term;
  if (!options.where().file.empty()) result.where = options.where();
  result.groups = options.has("groups") || groups.empty() ? model.select(options) : model.select(groups);
  if (part != nullptr && !options.has("groups") && groups.empty()) result.groups = part->groups;
  result.from = part != nullptr && !part->from.empty() ? part->from : result.groups;
  if (options.has("from") || !from.empty())
    result.from = model.select(options.has("from") ? options.names("from") : from);
  const bool owns_radius = std::ranges::count(parameters, "radius", &Parameter::name) > 0;
  if (options.has("radius") && !(owns_radius && !term.radius.empty())) {
    result.radius = {owns_radius ? "radius" : fmt::format("{}", options.real("radius")),
                     options.where("radius")};
  }
  for (const Parameter& parameter : parameters)
    result.parameters[parameter.name] = value_of(options, parameter);
  return result;
}

void Term::rename_field(const std::string& from_name, const Text& chosen) {
  aliases[from_name] = chosen.value;
  for (FieldDeclaration& field : fields) {
    if (field.name != from_name) continue;
    field.name = chosen.value;
    field.where = chosen.where;
  }
}

}  // namespace sphagnum
