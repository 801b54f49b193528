#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "settings.hpp"

namespace sphagnum {
namespace {

void flatten(const Setting& setting, std::string_view name, std::vector<Text>& texts) {
  if (setting.form != Setting::Form::list) {
    texts.push_back(setting.expect(Setting::Form::text, name).text);
    return;
  }
  for (const Setting& item : setting.items) flatten(item, name, texts);
}

/// Whatever the case of the letters A to Z.
bool is_same_word(std::string_view one, std::string_view other) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  return std::ranges::equal(one, other, {}, lower, lower);
}

/// Makes `Wendland` the choice `wendland`.
void spell_as_declared(Setting& setting, const std::vector<std::string>& choices) {
  for (Setting& item : setting.items) spell_as_declared(item, choices);
  std::string& word = setting.text.value;
  const auto choice =
      std::ranges::find_if(choices, [&](const std::string& each) { return is_same_word(each, word); });
  if (choice != choices.end() && std::ranges::count(choices, word) == 0) word = *choice;
}

/// A remark if two items of a list, such as `[0, -9,81]`, look like one number.
std::string decimal_comma_remark(const std::vector<Text>& texts) {
  const auto is_whole = [](const Text& text) {
    return text.value.find_first_not_of("-0123456789") == std::string::npos;
  };
  const auto pair = std::ranges::adjacent_find(texts, [&](const Text& left, const Text& right) {
    return is_whole(left) && is_whole(right) && !right.value.starts_with('-') &&
           left.where.line == right.where.line &&
           left.where.column + std::ssize(left.value) + 1 == right.where.column;
  });
  if (pair == texts.end()) return {};
  return fmt::format("; if '{0},{1}' has a decimal comma, write {0}.{1}", pair[0].value, pair[1].value);
}

/// Empty if they vary.
std::vector<double> checked_numbers(const Parameter& parameter, const Setting& setting,
                                    const Constants& constants) {
  std::size_t components = 1;
  const auto axes = static_cast<std::size_t>(constants.dimensions);
  if (parameter.type == ParameterType::vector) components = axes;
  if (parameter.type == ParameterType::matrix) components = axes * axes;
  // As in formulas, a plain 0 stands for a vector or matrix of zeros, in any number of dimensions.
  if (components > 1 && setting.text.value == "0") {
    check_range(parameter, 0, setting.where());
    return std::vector<double>(components);
  }
  std::vector<std::string> variables;
  if (parameter.varies) (variables = axis_names(constants.dimensions)).emplace_back("t");
  std::vector<double> numbers;
  for (const Text& text : component_formulas(setting, components, constants, variables, parameter.name)) {
    const Formula formula(text, constants, variables);
    if (!formula.is_constant()) return {};
    for (const double number : formula.evaluate(std::vector<double>(variables.size()))) {
      check_range(parameter, number, text.where);
      numbers.push_back(number);
    }
  }
  return numbers;
}

double checked_boolean(const Parameter& parameter, const Text& text) {
  const auto is_among = [&](std::initializer_list<const char*> words) {
    return std::ranges::any_of(words, [&](const char* word) { return is_same_word(word, text.value); });
  };
  if (is_among({"true", "yes", "on"})) return 1;
  if (is_among({"false", "no", "off"})) return 0;
  throw InputError(text.where,
                   fmt::format("'{}' must be true or false, not '{}'", parameter.name, text.value));
}

void check_text(const Parameter& parameter, const Text& text) {
  if (!parameter.choices.empty() && std::ranges::count(parameter.choices, text.value) == 0) {
    throw InputError(text.where, fmt::format("'{}' cannot be '{}'; {}", parameter.name, text.value,
                                             suggestion(text.value, parameter.choices)));
  }
  if (parameter.type == ParameterType::name && !is_identifier(text.value)) {
    throw InputError(
        text.where,
        fmt::format("'{}' cannot be a name; start with a letter, and go on with letters, digits or '_'",
                    text.value));
  }
}

/// Checks a value, and returns its numbers if it has any.
std::vector<double> check_value(const Parameter& parameter, const Setting& setting,
                                const Constants& constants) {
  using enum ParameterType;
  switch (parameter.type) {
    case boolean:
      return {checked_boolean(parameter, setting.expect(Setting::Form::text, parameter.name).text)};
    case text:
    case name:
    case path: check_text(parameter, setting.expect(Setting::Form::text, parameter.name).text); return {};
    case names: {
      std::vector<Text> texts;
      flatten(setting, parameter.name, texts);
      for (const Text& each : texts) check_text(parameter, each);
      return {};
    }
    case numbers: {
      std::vector<Text> texts;
      flatten(setting, parameter.name, texts);
      std::vector<double> values;
      for (const Text& each : texts) {
        for (const double number : Formula(each, constants).evaluate()) {
          check_range(parameter, number, each.where);
          values.push_back(number);
        }
      }
      return values;
    }
    case list_or_path:
      if (setting.form != Setting::Form::text) setting.expect(Setting::Form::list, parameter.name);
      return {};
    case list:
    case map:
      setting.expect(parameter.type == list ? Setting::Form::list : Setting::Form::map, parameter.name);
      return {};
    default:
      if (parameter.type == interval && setting.text.value == "step") return {0};
      return checked_numbers(parameter, setting, constants);
  }
}

}  // namespace

void check_range(const Parameter& parameter, double number, const Location& where) {
  const auto refuse = [&](const std::string& demand) {
    throw InputError(where, fmt::format("'{}' must be {}, but it is {}", parameter.name, demand, number));
  };
  if (!std::isfinite(number)) refuse("a finite number");
  if (parameter.type == ParameterType::integer &&
      (number != std::floor(number) || std::abs(number) > std::numeric_limits<int>::max())) {
    refuse("a whole number below 2^31");
  }
  if ((parameter.positive || parameter.type == ParameterType::interval) && number <= 0) refuse("above zero");
  if (parameter.min && number < *parameter.min) refuse(fmt::format("at least {}", *parameter.min));
  if (parameter.max && number > *parameter.max) refuse(fmt::format("at most {}", *parameter.max));
}

const Setting* Setting::find(std::string_view key) const {
  const auto found = std::ranges::find(keys, key, &Text::value);
  return found == keys.end() ? nullptr : &items[static_cast<std::size_t>(found - keys.begin())];
}

const Setting& Setting::expect(Form wanted, std::string_view name) const {
  if (form == wanted || (form == Form::empty && wanted != Form::text)) return *this;
  if (form == Form::empty) throw InputError(where(), fmt::format("'{}' has no value; give it one", name));
  constexpr std::array forms{"", "a single value", "a list", "a map of 'key: value'"};
  const char* remedy = "";
  if (wanted == Form::list) remedy = "; start each item with '- ', or put them in [ ]";
  if (wanted == Form::text && form == Form::map) remedy = "; a formula with ': ' in it needs quotes";
  throw InputError(where(), fmt::format("'{}' must be {}, but this is {}{}", name,
                                        forms.at(static_cast<std::size_t>(wanted)),
                                        forms.at(static_cast<std::size_t>(form)), remedy));
}

std::vector<std::string> axis_names(int dimensions) {
  std::vector<std::string> names{"x", "y", "z"};
  names.resize(static_cast<std::size_t>(dimensions));
  return names;
}

std::vector<Text> component_formulas(const Setting& setting, std::size_t components,
                                     const Constants& constants, const std::vector<std::string>& variables,
                                     std::string_view name) {
  if (components == 1) setting.expect(Setting::Form::text, name);
  std::vector<Text> texts;
  flatten(setting, name, texts);
  std::size_t given = 0;
  for (const Text& text : texts) given += Formula(text, constants, variables).components();
  if (given != components) {
    throw InputError(setting.where(),
                     components == 1 ? fmt::format("'{}' must be one number, but this has {}", name, given)
                                     : fmt::format("'{}' needs {} numbers in [ ], since the scene has {} "
                                                   "dimensions, but this has {}{}",
                                                   name, components, constants.dimensions, given,
                                                   given > components ? decimal_comma_remark(texts) : ""));
  }
  return texts;
}

void Options::check_keys(const Setting& given, const std::vector<Parameter>& parameters,
                         const std::string& owner) {
  if (given.form != Setting::Form::map && given.form != Setting::Form::empty) {
    throw InputError(given.where(), fmt::format("{} must be a map of 'key: value'", owner));
  }
  std::vector<std::string> known;
  std::ranges::transform(parameters, std::back_inserter(known), &Parameter::name);
  for (const Text& key : given.keys) {
    if (std::ranges::count(known, key.value) > 0) continue;
    throw InputError(key.where,
                     fmt::format("{} has no key '{}'; {}", owner, key.value, suggestion(key.value, known)));
  }
}

Options::Options(const Setting& given, const std::vector<Parameter>& parameters, const Constants& constants,
                 const std::string& owner)
    : where_(given.where()) {
  check_keys(given, parameters, owner);
  for (const Parameter& parameter : parameters) {
    const Setting* setting = given.find(parameter.name);
    if (setting == nullptr && parameter.default_value) setting = &*parameter.default_value;
    if (setting != nullptr) {
      Value& value = values_[parameter.name] = {*setting};
      spell_as_declared(value.setting, parameter.choices);
      value.numbers = check_value(parameter, value.setting, constants);
    } else if (!parameter.optional) {
      throw InputError(where_,
                       fmt::format("{} needs the key '{}'. {}", owner, parameter.name, parameter.doc));
    }
  }
}

const Options::Value& Options::value(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end())
    throw Error(fmt::format("a plugin asked for the parameter '{}', which has no value", name));
  return found->second;
}

const Location& Options::where(std::string_view name) const {
  return has(name) && !setting(name).where().file.empty() ? setting(name).where() : where_;
}

Vector Options::vector(std::string_view name) const {
  Vector result{};
  std::copy_n(numbers(name).begin(), std::min(numbers(name).size(), result.size()), result.begin());
  return result;
}

std::vector<Text> Options::names(std::string_view name) const {
  std::vector<Text> texts;
  flatten(setting(name), name, texts);
  return texts;
}

std::filesystem::path Options::path(std::string_view name) const {
  return std::filesystem::path(where(name).file).parent_path() / text(name).value;
}

}  // namespace sphagnum
