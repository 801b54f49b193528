#include "term_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "adapters/internals.hpp"
#include "formula/syntax.hpp"

namespace sphagnum {
namespace {

Parameter optional_key(const char* name, ParameterType type = ParameterType::text) {
  return {.name = name, .type = type, .optional = true};
}

std::vector<Parameter> pass_keys() {
  return {optional_key("before"), optional_key("pair"), optional_key("after")};
}

Text text_or_none(const Options& options, const char* key) {
  return options.has(key) ? options.text(key) : Text{};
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

/// The index of the choice that was given.
std::size_t choice_index(const Options& options, const Parameter& parameter) {
  return static_cast<std::size_t>(std::ranges::find(parameter.choices, options.text(parameter.name).value) -
                                  parameter.choices.begin());
}

Parameter read_parameter(const Text& name, Setting setting) {
  check_identifier(name, "a parameter");
  if (name.value == "groups" || name.value == "from") {
    throw InputError(name.where,
                     fmt::format("every term has '{}' already; give the parameter another name", name.value));
  }
  Parameter parameter{.name = name.value};
  // A default is checked where it is used, since a vector's length depends on the scene.
  if (const Setting* given = setting.find("default")) {
    parameter.default_value = *given;
    setting.items[static_cast<std::size_t>(given - setting.items.data())] = {};
  }
  // In the order of ParameterType.
  const Parameter type{.name = "type",
                       .type = ParameterType::text,
                       .default_value = yaml("real"),
                       .choices = {"real", "integer", "boolean", "vector", "matrix"}};
  const Options options(
      setting,
      {type, optional_key("unit"), optional_key("doc"), optional_key("default", ParameterType::list),
       optional_key("min", ParameterType::real), optional_key("max", ParameterType::real),
       optional_key("varies", ParameterType::boolean)},
      {}, fmt::format("the parameter '{}'", name.value));
  parameter.type = static_cast<ParameterType>(choice_index(options, type));
  parameter.unit = text_or_none(options, "unit").value;
  parameter.doc = text_or_none(options, "doc").value;
  if (options.has("min")) parameter.min = options.real("min");
  if (options.has("max")) parameter.max = options.real("max");
  parameter.varies = options.has("varies") && options.boolean("varies");
  return parameter;
}

FieldDeclaration read_field(const Text& name, const Setting& setting) {
  check_identifier(name, "a field");
  if (name.value == "rest_density" || name.value == "is_fluid" || name.value == "is_buffer") {
    throw InputError(name.where,
                     fmt::format("'{}' belongs to every group; give the field another name", name.value));
  }
  // In the order of FieldType.
  const Parameter type{.name = "type",
                       .type = ParameterType::text,
                       .default_value = yaml("real"),
                       .choices = {"integer", "real", "vector", "matrix"}};
  const Options options(
      setting,
      {type, optional_key("unit"), optional_key("doc"), optional_key("rate", ParameterType::name),
       optional_key("scratch", ParameterType::boolean), optional_key("output", ParameterType::boolean)},
      {}, fmt::format("the field '{}'", name.value));
  const bool is_scratch = options.has("scratch") && options.boolean("scratch");
  FieldDeclaration field{.name = name.value,
                         .type = static_cast<FieldType>(choice_index(options, type)),
                         .unit = text_or_none(options, "unit").value,
                         .role = is_scratch ? FieldRole::scratch : FieldRole::state,
                         .rate = text_or_none(options, "rate").value,
                         .output = options.has("output") && options.boolean("output"),
                         .where = name.where};
  if (!field.rate.empty() && (is_scratch || field.type == FieldType::integer)) {
    throw InputError(options.where("rate"),
                     is_scratch ? "a scratch field cannot be integrated; remove 'rate' or 'scratch'"
                                : "an integer cannot be integrated; make the field real");
  }
  return field;
}

std::string joined(const std::vector<Text>& names) {
  std::string text;
  for (const Text& name : names) text += (text.empty() ? "" : ", ") + name.value;
  return text;
}

}  // namespace

void check_identifier(const Text& name, std::string_view what) {
  if (is_identifier(name.value)) return;
  throw InputError(
      name.where,
      fmt::format("'{}' cannot name {}; start with a letter, and go on with letters, digits or '_'",
                  name.value, what));
}

TermFile::TermFile(const Setting& root) {
  for (const char* key : {"start", "step"}) {
    if (const Setting* block = root.find(key)) refuse_pair_under(*block, key);
  }
  std::vector<Parameter> keys = pass_keys();
  keys.insert(
      keys.end(),
      {{.name = "name", .type = ParameterType::name, .doc = "It is the name by which scenes use the term."},
       optional_key("doc"),
       optional_key("parameters", ParameterType::map),
       optional_key("fields", ParameterType::map),
       optional_key("groups", ParameterType::names),
       optional_key("from", ParameterType::names),
       optional_key("radius"),
       optional_key("passes", ParameterType::list),
       optional_key("start"),
       optional_key("step"),
       optional_key("time_step")});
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
  if (options.has("groups")) groups = options.names("groups");
  if (options.has("from")) from = options.names("from");
  const auto read_entries = [&](const char* key, auto& list, const auto& read) {
    for (std::size_t k = 0; options.has(key) && k < options.setting(key).keys.size(); ++k) {
      list.push_back(read(options.setting(key).keys[k], options.setting(key).items[k]));
    }
  };
  read_entries("parameters", parameters, read_parameter);
  read_entries("fields", term.fields, read_field);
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
  return all;
}

Term TermFile::instantiate(const Context& context, const Options& options) const {
  Term result = term;
  if (!options.where().file.empty()) result.where = options.where();
  result.groups = options.has("groups") || groups.empty() ? context.select(options) : context.select(groups);
  const Term* part = context.internals().replaced_part;
  if (part != nullptr && !options.has("groups") && groups.empty()) result.groups = part->groups;
  result.from = part != nullptr && !part->from.empty() ? part->from : result.groups;
  if (options.has("from") || !from.empty())
    result.from = context.select(options.has("from") ? options.names("from") : from);
  const bool owns_radius = std::ranges::count(parameters, "radius", &Parameter::name) > 0;
  if (options.has("radius") && !(owns_radius && !term.radius.empty())) {
    result.radius = {owns_radius ? "radius" : fmt::format("{}", options.real("radius")),
                     options.where("radius")};
  }
  for (const Parameter& parameter : parameters) {
    Term::Value& value = result.parameters[parameter.name];
    value = {parameter.type, options.numbers(parameter.name)};
    // Options flattens a list of formulas just as it does a list of names.
    if (value.numbers.empty()) value.formulas = options.names(parameter.name);
  }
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

Term analysis_term(const Context& context, const Options& options, Source file) {
  return TermFile(file).instantiate(context, options);
}

StageType TermFile::stage_type(const std::function<void(Context&, Term&)>& complete) const {
  return {.name = term.name,
          .doc = doc,
          .parameters = stage_parameters(),
          .make =
              [file = std::make_shared<const TermFile>(*this), complete](Context& context,
                                                                         const Options& options) {
                Term made = file->instantiate(context, options);
                if (made.groups.empty()) {
                  context.log(LogLevel::warning,
                              fmt::format("{}: '{}' acts on no group", options.where().text(), made.name));
                }
                if (complete) complete(context, made);
                context.add_term(std::move(made));
                return std::make_unique<Stage>();
              },
          .runs_split = true};
}

StageType term_stage(Source file) { return TermFile(file).stage_type(); }

}  // namespace sphagnum
