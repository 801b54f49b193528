#include "settings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sphagnum {

void check_identifier(const Text& name, std::string_view what) {
  if (is_identifier(name.value)) return;
  throw InputError(
      name.where,
      fmt::format("'{}' cannot name {}; start with a letter, and go on with letters, digits or '_'",
                  name.value, what));
}

Parameter optional_key(const char* name, ParameterType type) {
  return {.name = name, .type = type, .optional = true};
}

Text text_or_none(const Options& options, const char* key) {
  return options.has(key) ? options.text(key) : Text{};
}

std::vector<Text> names_or_none(const Options& options, const char* key) {
  return options.has(key) ? options.names(key) : std::vector<Text>{};
}

bool is_true(const Options& options, const char* key) { return options.has(key) && options.boolean(key); }

std::pair<Setting, Setting> split_map(const Setting& map, const std::vector<Parameter>& keys) {
  Setting chosen{.form = Setting::Form::map, .text = map.text};
  Setting others = chosen;
  for (std::size_t k = 0; k < map.keys.size(); ++k) {
    Setting& part = std::ranges::count(keys, map.keys[k].value, &Parameter::name) > 0 ? chosen : others;
    part.keys.push_back(map.keys[k]);
    part.items.push_back(map.items[k]);
  }
  return {chosen, others};
}

std::vector<std::string> words_of(const std::vector<Text>& texts) {
  std::vector<std::string> words;
  std::ranges::transform(texts, std::back_inserter(words), &Text::value);
  return words;
}

}  // namespace sphagnum
