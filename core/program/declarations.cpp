#include "declarations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "config/settings.hpp"
#include "formula/syntax.hpp"

namespace sphagnum {
namespace {

/// The index of the choice that was given.
std::size_t choice_index(const Options& options, const Parameter& parameter) {
  return static_cast<std::size_t>(std::ranges::find(parameter.choices, options.text(parameter.name).value) -
                                  parameter.choices.begin());
}

Parameter read_parameter(const Text& name, Setting setting, const std::vector<Parameter>& more_keys) {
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
  std::vector<Parameter> keys{type,
                              optional_key("unit"),
                              optional_key("doc"),
                              optional_key("default", ParameterType::list),
                              optional_key("min", ParameterType::real),
                              optional_key("max", ParameterType::real),
                              optional_key("positive", ParameterType::boolean),
                              optional_key("varies", ParameterType::boolean)};
  keys.insert(keys.end(), more_keys.begin(), more_keys.end());
  const Options options(setting, keys, {}, fmt::format("the parameter '{}'", name.value));
  parameter.type = static_cast<ParameterType>(choice_index(options, type));
  parameter.unit = text_or_none(options, "unit").value;
  parameter.doc = text_or_none(options, "doc").value;
  if (options.has("min")) parameter.min = options.real("min");
  if (options.has("max")) parameter.max = options.real("max");
  parameter.varies = is_true(options, "varies");
  parameter.positive = is_true(options, "positive");
  parameter.choices = words_of(names_or_none(options, "choices"));
  if (parameter.choices.empty()) return parameter;
  parameter.type = ParameterType::text;
  if (!parameter.default_value) parameter.default_value = yaml(parameter.choices[0]);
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
  const bool is_scratch = is_true(options, "scratch");
  FieldDeclaration field{.name = name.value,
                         .type = static_cast<FieldType>(choice_index(options, type)),
                         .unit = text_or_none(options, "unit").value,
                         .role = is_scratch ? FieldRole::scratch : FieldRole::state,
                         .rate = text_or_none(options, "rate").value,
                         .output = is_true(options, "output"),
                         .where = name.where};
  if (!field.rate.empty() && (is_scratch || field.type == FieldType::integer)) {
    throw InputError(options.where("rate"),
                     is_scratch ? "a scratch field cannot be integrated; remove 'rate' or 'scratch'"
                                : "an integer cannot be integrated; make the field real");
  }
  return field;
}

Term::Function read_function(const Text& head, const Setting& body) {
  using Form = formula::Expression::Form;
  const formula::Expression call = formula::parse_expression(head);
  Term::Function function{{call.word, head.where}, {}, body.expect(Setting::Form::text, head.value).text};
  const auto is_new_name = [&](const formula::Expression& operand) {
    const bool is_new = std::ranges::count(function.arguments, operand.word) == 0;
    function.arguments.push_back(operand.word);
    return is_new && operand.form == Form::name && operand.word != "i" && operand.word != "j";
  };
  if (call.form != Form::call || !std::ranges::all_of(call.operands, is_new_name)) {
    throw InputError(
        head.where,
        "a function's key is its name and those of its arguments, which differ and are not 'i' or 'j', "
        "as in \"square(x)\": x^2");
  }
  formula::parse_expression(function.formula);
  return function;
}

std::pair<Text, Text> read_global(const Text& name, const Setting& body,
                                  const std::vector<Parameter>& parameters) {
  check_identifier(name, "a global");
  const std::array taken{"i", "j", "t", "dt", "time", "pi", "dimensions", "identity"};
  if (std::ranges::count(parameters, name.value, &Parameter::name) + std::ranges::count(taken, name.value) >
      0)
    throw InputError(name.where,
                     fmt::format("'{}' has a meaning already; give the global another name", name.value));
  formula::parse_expression(body.expect(Setting::Form::text, name.value).text);
  return {name, body.text};
}

}  // namespace

std::vector<Parameter> declaration_keys() {
  return {optional_key("parameters", ParameterType::map), optional_key("fields", ParameterType::map),
          optional_key("functions", ParameterType::map), optional_key("globals", ParameterType::map)};
}

std::vector<Parameter> read_declarations(const Options& file, Term& term,
                                         const std::vector<Parameter>& more_keys) {
  const auto read_entries = [&](const char* key, auto& list, const auto& read) {
    for (std::size_t k = 0; file.has(key) && k < file.setting(key).keys.size(); ++k)
      list.push_back(read(file.setting(key).keys[k], file.setting(key).items[k]));
  };
  std::vector<Parameter> parameters;
  read_entries("parameters", parameters, [&](const Text& name, const Setting& setting) {
    return read_parameter(name, setting, more_keys);
  });
  read_entries("fields", term.fields, read_field);
  read_entries("functions", term.functions, read_function);
  read_entries("globals", term.globals,
               [&](const Text& name, const Setting& body) { return read_global(name, body, parameters); });
  std::vector<std::string> names;
  for (const Term::Function& function : term.functions) {
    if (std::ranges::count(names, function.name.value) > 0)
      throw InputError(function.name.where,
                       fmt::format("two functions are named '{}'; rename one", function.name.value));
    names.push_back(function.name.value);
  }
  return parameters;
}

Term::Value value_of(const Options& options, const Parameter& parameter) {
  Term::Value value{parameter.type, options.numbers(parameter.name)};
  // Options flattens a list of formulas just as it does a list of names.
  if (value.numbers.empty()) value.formulas = options.names(parameter.name);
  return value;
}

std::vector<Parameter> table_parameters(const std::string& default_name) {
  Parameter every = every_parameter();
  every.doc = "The time between the rows of a table of its globals, or `step`. Default: no table.";
  every.on_change = Parameter::OnChange::goes_on;
  return {{.name = "name",
           .type = ParameterType::name,
           .doc = fmt::format("The name of that table. Default: `{}`.", default_name),
           .optional = true},
          every};
}

void refuse_table_keys(const std::vector<Parameter>& parameters, const Location& where) {
  for (const Parameter& key : table_parameters({})) {
    if (std::ranges::count(parameters, key.name, &Parameter::name) == 0) continue;
    throw InputError(
        where, fmt::format("'{}' is for the table of this file's globals; give the parameter another name",
                           key.name));
  }
}

}  // namespace sphagnum
