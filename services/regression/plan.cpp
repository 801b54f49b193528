#include "plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "expect.hpp"

namespace sphagnum::regression {
namespace {

/// The value of `key`, which is empty if there is none.
Setting part_of(const Setting& map, std::string_view key) {
  const Setting* part = map.find(key);
  return part != nullptr ? *part : Setting{.text = {.where = map.where()}};
}

double distance_of(const Text& key, const Setting& value, const Constants& constants) {
  const Setting alone{.form = Setting::Form::map, .items = {value}, .keys = {key}};
  return Options(alone, {{.name = key.value, .min = 0}}, constants, "'test'").real(key.value);
}

Tolerance read_tolerance(const Text& key, const Setting& value, const Constants& constants) {
  if (value.form != Setting::Form::map) return {key, distance_of(key, value, constants)};
  const Options options(value, tolerance_parameters(), constants,
                        fmt::format("the tolerance of '{}'", key.value));
  return {key, options.real("absolute"), options.real("relative")};
}

}  // namespace

std::vector<Parameter> test_parameters() {
  using enum ParameterType;
  return {{.name = "set",
           .type = map,
           .doc = "Values that replace the scene's parameters, such as a coarser spacing.",
           .default_value = Setting{}},
          {.name = "steps",
           .type = integer,
           .doc = "Stops after this step. Default: at the scene's end.",
           .optional = true,
           .min = 0},
          {.name = "tolerance",
           .type = map,
           .doc = "By field or column, the greatest difference that passes: a number in its unit, or "
                  "`{absolute, relative}`.",
           .default_value = Setting{}},
          {.name = "hausdorff",
           .type = text,
           .doc = "Compares groups as sets of points, and not by id: the greatest distance that passes, or "
                  "`true` for the tolerance of `position`.",
           .default_value = yaml("false")},
          {.name = "expect",
           .type = names,
           .doc = "Formulas over the tables that must hold in every row, such as `totals.count == "
                  "first(totals.count)`.",
           .default_value = yaml("[]")}};
}

std::vector<Parameter> tolerance_parameters() {
  return {{.name = "absolute", .doc = "In the field's unit.", .default_value = yaml("0"), .min = 0},
          {.name = "relative",
           .doc = "A fraction of the field's greatest magnitude in the baseline.",
           .default_value = yaml("0"),
           .min = 0}};
}

std::map<std::string, std::string> replaced_parameters(const Setting& scene) {
  std::vector<std::string> names;
  for (const Text& name : part_of(scene, "parameters").keys) names.push_back(name.value);
  const Setting set = part_of(part_of(scene, "test"), "set").expect(Setting::Form::map, "set");
  std::map<std::string, std::string> values;
  for (std::size_t k = 0; k < set.keys.size(); ++k) {
    const Text& name = set.keys[k];
    if (std::ranges::count(names, name.value) == 0) {
      throw InputError(name.where, fmt::format("the scene has no parameter '{}' to set; {}", name.value,
                                               suggestion(name.value, names)));
    }
    values[name.value] = component_formulas(set.items[k], 1, {}, names, name.value).at(0).value;
  }
  return values;
}

Plan::Plan(const Setting& scene, const Constants& constants) {
  const Options options(part_of(scene, "test"), test_parameters(), constants, "'test'");
  replaced_parameters(scene);
  if (options.has("steps")) steps = options.integer("steps");
  const Setting& given = options.setting("tolerance");
  for (std::size_t k = 0; k < given.keys.size(); ++k)
    tolerances.push_back(read_tolerance(given.keys[k], given.items[k], constants));
  const std::string& distance = options.text("hausdorff").value;
  uses_hausdorff = distance != "false";
  if (uses_hausdorff && distance != "true")
    hausdorff = distance_of({"hausdorff"}, options.setting("hausdorff"), constants);
  expectations = options.names("expect");
  for (const Text& expectation : expectations) check_syntax(expectation, constants);
}

}  // namespace sphagnum::regression
