#include <algorithm>
#include <nlohmann/json.hpp>
#include <sphagnum/services/reference.hpp>

#include "regression/plan.hpp"

namespace sphagnum {
namespace {

using Json = nlohmann::ordered_json;

Json of_types(const std::vector<std::string>& types) { return {{"type", types}}; }
Json any_of(const std::vector<Json>& choices) { return {{"anyOf", choices}}; }
Json list_of(const Json& item) { return {{"type", Json::array({"array", "null"})}, {"items", item}}; }
Json map_of(const Json& item) {
  return {{"type", Json::array({"object", "null"})}, {"additionalProperties", item}};
}

/// A string is a formula.
Json number_schema() { return of_types({"number", "string"}); }

/// One item for each axis, or a formula that gives them all.
Json by_axis(const Json& item, int most = 3) {
  return any_of({{{"type", "array"}, {"items", item}, {"minItems", 2}, {"maxItems", most}},
                 {{"type", "string"}},
                 {{"const", 0}}});
}

/// What an editor's YAML reader makes of it.
Json as_json(const Setting& setting) {
  if (setting.form == Setting::Form::text) {
    const Json value = Json::parse(setting.text.value, nullptr, false);
    return value.is_number() || value.is_boolean() ? value : Json(setting.text.value);
  }
  Json result = setting.keys.empty() ? Json::array() : Json::object();
  for (std::size_t k = 0; k < setting.items.size(); ++k)
    (setting.keys.empty() ? result[k] : result[setting.keys[k].value]) = as_json(setting.items[k]);
  return result;
}

Json word_schema(const Parameter& parameter) {
  if (parameter.choices.empty()) return of_types({"string", "number", "boolean"});
  Json choices = Json::array();
  for (const std::string& choice : parameter.choices) {
    const Json value = as_json({Setting::Form::text, {choice}});
    choices.push_back(value);
    if (!value.is_string()) choices.push_back(choice);
  }
  return {{"enum", choices}};
}

Json value_schema(const Parameter& parameter) {
  using enum ParameterType;
  switch (parameter.type) {
    case boolean: return any_of({{{"type", "boolean"}}, {{"enum", Json::array({"yes", "no", "on", "off"})}}});
    case vector: return by_axis(number_schema());
    case matrix: return by_axis(any_of({number_schema(), by_axis(number_schema())}), 9);
    case text:
    case name:
    case path: return word_schema(parameter);
    case names:
      return any_of({word_schema(parameter), {{"type", "array"}, {"items", word_schema(parameter)}}});
    case list: return list_of(true);
    case map: return map_of(true);
    case list_or_path: return of_types({"string", "array"});
    case numbers: return of_types({"number", "string", "array"});
    default: break;
  }
  Json schema = parameter.type == integer ? of_types({"integer", "string"}) : number_schema();
  if (parameter.positive || parameter.type == interval) schema["exclusiveMinimum"] = 0;
  if (parameter.min) schema["minimum"] = *parameter.min;
  if (parameter.max) schema["maximum"] = *parameter.max;
  if (parameter.type == interval) schema["examples"] = Json::array({"step"});
  return schema;
}

/// `inner` holds the schemas of lists and maps, whose declarations do not say what is in them.
Json keys_schema(const std::vector<Parameter>& parameters, const std::map<std::string, Json>& inner = {}) {
  Json schema = map_of(false);
  for (const Parameter& parameter : parameters) {
    Json value = inner.contains(parameter.name) ? inner.at(parameter.name) : value_schema(parameter);
    if (!parameter.doc.empty() || !parameter.unit.empty())
      value["description"] = parameter.doc + (parameter.unit.empty() ? "" : " [" + parameter.unit + "]");
    if (parameter.default_value && parameter.default_value->form != Setting::Form::empty)
      value["default"] = as_json(*parameter.default_value);
    schema["properties"][parameter.name] = std::move(value);
    if (parameter.default_value || parameter.optional) continue;
    schema["required"].push_back(parameter.name);
    schema["type"] = "object";
  }
  return schema;
}

/// Defines the list item `name: {parameters}` as `what`, and as `known_<what>` the same with no other names.
template <class Type>
void define_entry(Json& definitions, const std::string& what, const std::map<std::string, Type>& types) {
  Json entry{{"type", Json::array({"object", "string"})}, {"minProperties", 1}, {"maxProperties", 1}};
  Json names = Json::array();
  Json bare_names = Json::array();
  for (const auto& [name, type] : types) {
    Json keys = keys_schema(type.parameters);
    names.push_back(name);
    if (!keys.contains("required")) bare_names.push_back(name);
    keys["description"] = type.doc;
    entry["properties"][name] = std::move(keys);
  }
  definitions[what] = std::move(entry);
  definitions["known_" + what] = {{"propertyNames", {{"enum", names}}},
                                  {"if", {{"type", "string"}}},
                                  {"then", bare_names.empty() ? Json(false) : Json{{"enum", bare_names}}}};
}

Json entries_of(const std::string& what) { return list_of({{"$ref", "#/definitions/" + what}}); }

Json periodic_schema() {
  Json schema = map_of(false);
  for (const std::string& axis : axis_names(3))
    schema["properties"][axis] = {
        {"type", "array"}, {"items", number_schema()}, {"minItems", 2}, {"maxItems", 2}};
  return schema;
}

}  // namespace

std::string scene_json_schema(const Registry& registry) {
  const Json group = keys_schema(
      group_parameters(registry),
      {{"fill", entries_of("shape")},
       {"cut", entries_of("shape")},
       {"motion", keys_schema(motion_parameters(), {{"rotation", keys_schema(rotation_parameters())}})},
       {"initial", map_of(of_types({"number", "string", "array"}))}});
  const Json tolerance = any_of({number_schema(), keys_schema(regression::tolerance_parameters())});
  const Json test = keys_schema(regression::test_parameters(),
                                {{"set", map_of(number_schema())}, {"tolerance", map_of(tolerance)}});
  const Json domain = keys_schema({{"min", ParameterType::vector}, {"max", ParameterType::vector}});
  const Json refine{{"type", "array"}, {"items", keys_schema(refine_parameters(), {{"box", domain}})}};
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "A Sphagnum scene"}};
  schema.update(keys_schema(scene_parameters(), {{"parameters", map_of(number_schema())},
                                                 {"periodic", periodic_schema()},
                                                 {"domain", domain},
                                                 {"refine", refine},
                                                 {"series", map_of(keys_schema(series_parameters()))},
                                                 {"groups", map_of(group)},
                                                 {"stages", entries_of("stage")},
                                                 {"test", test}}));
  // Only a scene with plugins can have stages and shapes that are not known here.
  schema["if"]["not"]["required"] = Json::array({"plugins"});
  schema["then"]["properties"]["stages"] = entries_of("known_stage");
  for (const char* key : {"fill", "cut"})
    schema["then"]["properties"]["groups"]["additionalProperties"]["properties"][key] =
        entries_of("known_shape");
  define_entry(schema["definitions"], "stage", registry.stages);
  define_entry(schema["definitions"], "shape", registry.shapes);
  return schema.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace sphagnum
