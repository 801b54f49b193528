#pragma once
// Small helpers for the readers of files.
#include <sphagnum/options.hpp>

namespace sphagnum {

/// Refuses a key that formulas could not spell. `what` is such as "a field".
void check_identifier(const Text& name, std::string_view what);

/// Refuses a number that a parameter cannot have.
void check_range(const Parameter& parameter, double number, const Location& where);

Parameter optional_key(const char* name, ParameterType type = ParameterType::text);
Text text_or_none(const Options& options, const char* key);
std::vector<Text> names_or_none(const Options& options, const char* key);
bool is_true(const Options& options, const char* key);

/// The entries of a map whose keys are among `keys`, and the others.
std::pair<Setting, Setting> split_map(const Setting& map, const std::vector<Parameter>& keys);

std::vector<std::string> words_of(const std::vector<Text>& texts);

}  // namespace sphagnum
