#include "scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "adapters/internals.hpp"
#include "base/text_file.hpp"
#include "config/settings.hpp"
#include "formula/value.hpp"

namespace sphagnum {
namespace {

/// `what` is "stage" or "shape".
template <class Type>
std::vector<Entry<Type>> read_entries(const Setting& list, const std::map<std::string, Type>& types,
                                      const Registry& registry, const Constants& constants,
                                      const char* what) {
  std::vector<Entry<Type>> entries;
  for (const Setting& item : list.items) {
    const bool is_bare = item.form == Setting::Form::text;
    if (!is_bare && item.keys.size() != 1) {
      throw InputError(
          item.keys.empty() ? item.where() : item.keys[1].where,
          fmt::format("each item here is one {0}, as in '- name: {{key: value}}'; indent its keys further "
                      "than its name, and start the next {0} with '- '",
                      what));
    }
    const Text& name = is_bare ? item.text : item.keys[0];
    const auto type = types.find(name.value);
    if (type == types.end() && registry.absent.contains(name.value))
      throw InputError(name.where, fmt::format("'{}' {}", name.value, registry.absent.at(name.value)));
    if (type == types.end()) {
      std::vector<std::string> names;
      std::ranges::transform(types, std::back_inserter(names), [](const auto& entry) { return entry.first; });
      throw InputError(name.where, fmt::format("there is no {} '{}'; {}", what, name.value,
                                               suggestion(name.value, names)));
    }
    Setting given = is_bare ? Setting{} : item.items[0];
    given.text.where = name.where;
    entries.push_back({&type->second, Options(given, type->second.parameters, constants,
                                              fmt::format("the {} '{}'", what, name.value))});
  }
  return entries;
}

/// The keys of a group: those that all have, and those of its material.
std::vector<Parameter> keys_of_group(const Registry& registry, const MaterialType& material) {
  std::vector<Parameter> keys = group_parameters(registry);
  std::erase_if(keys, [](const Parameter& key) {
    return key.name != "kind" && key.name != "fill" && key.name != "cut" && key.name != "initial" &&
           key.name != "properties";
  });
  for (const Parameter& key : material.parameters) {
    if (std::ranges::count(keys, key.name, &Parameter::name) == 0) keys.push_back(key);
  }
  return keys;
}

const MaterialType& material_of(const Setting& group, const Registry& registry, const std::string& owner) {
  const std::vector<Parameter> keys = group_parameters(registry);
  Options::check_keys(group, keys, owner);
  const Options options(split_map(group, {keys[0]}).first, {keys[0]}, {}, owner);
  return registry.materials.at(options.text("kind").value);
}

GroupDescription read_group(const Text& name, Setting setting, const Registry& registry,
                            const Constants& constants) {
  check_file_name(name, "a group");
  setting.text.where = name.where;
  const std::string owner = fmt::format("the group '{}'", name.value);
  const MaterialType& material = material_of(setting, registry, owner);
  const Options options(setting, keys_of_group(registry, material), constants, owner);
  GroupDescription group{
      .name = name,
      .material = &material,
      .kind = material.kind,
      .fill = read_entries(options.setting("fill"), registry.shapes, registry, constants, "shape"),
      .cut = read_entries(options.setting("cut"), registry.shapes, registry, constants, "shape"),
      .initial = options.setting("initial"),
      .keys = options};
  // It is the body's as a whole, and no field.
  const auto spin = std::ranges::find(group.initial.keys, "angular_velocity", &Text::value);
  if (group.kind == GroupKind::body && spin != group.initial.keys.end()) {
    group.initial.items.erase(group.initial.items.begin() + (spin - group.initial.keys.begin()));
    group.initial.keys.erase(spin);
  }
  return group;
}

Box read_periodic(const Setting& setting, const Constants& constants) {
  std::vector<Parameter> axes;
  for (const std::string& name : axis_names(constants.dimensions))
    axes.push_back({.name = name, .type = ParameterType::list, .optional = true});
  const Options options(setting, axes, constants, "'periodic'");
  Box box;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    if (!options.has(axes[axis].name)) continue;
    const Setting& range = options.setting(axes[axis].name);
    if (range.items.size() == 2) {
      const Setting ends{.form = Setting::Form::map, .items = range.items, .keys = {{"start"}, {"end"}}};
      const Options numbers(ends, {{.name = "start"}, {.name = "end"}}, constants, "a range");
      box.min.at(axis) = numbers.real("start");
      box.max.at(axis) = numbers.real("end");
    }
    if (box.max.at(axis) <= box.min.at(axis)) {
      throw InputError(range.where(), "a periodic range is two numbers, the smaller first, as in [0, 1]");
    }
  }
  return box;
}

/// Vectors cannot be checked before the number of dimensions is known.
int read_dimensions(const Setting& root, const Constants& constants) {
  Setting alone{.form = Setting::Form::map, .text = root.text};
  if (const Setting* given = root.find("dimensions"))
    alone = {Setting::Form::map, root.text, {*given}, {{"dimensions"}}};
  const std::vector<Parameter> parameters = scene_parameters();
  return Options(alone, {*std::ranges::find(parameters, "dimensions", &Parameter::name)}, constants,
                 "a scene")
      .integer("dimensions");
}

void collect_key_places(const Setting& setting, std::set<std::pair<int, int>>& places) {
  for (const Text& key : setting.keys) places.emplace(key.where.line, key.where.column);
  for (const Setting& item : setting.items) collect_key_places(item, places);
}

/// Takes out maps such as `common: &common {...}`, which are no part of a scene but serve its aliases. An
/// alias's copy keeps the places of its original, and that is how they are known.
Setting without_templates(Setting root, const Log& log) {
  const std::vector<Parameter> known = scene_parameters();
  const auto is_known = [&](std::size_t k) {
    // Release 0.1 had no keys `series`, `seed` and `refine`, so a template may have those names.
    const bool is_map = root.items[k].form == Setting::Form::map;
    return root.keys[k].value != "series" && root.keys[k].value != "seed" &&
           (root.keys[k].value != "refine" || !is_map) &&
           std::ranges::count(known, root.keys[k].value, &Parameter::name) > 0;
  };
  std::set<std::pair<int, int>> in_use;
  for (std::size_t k = 0; k < root.keys.size(); ++k) {
    if (is_known(k)) collect_key_places(root.items[k], in_use);
  }
  for (std::size_t k = root.keys.size(); k-- > 0;) {
    if (is_known(k) || root.items[k].form != Setting::Form::map) continue;
    std::set<std::pair<int, int>> own;
    collect_key_places(root.items[k], own);
    if (std::ranges::none_of(own, [&](const auto& place) { return in_use.contains(place); })) continue;
    if (log) {
      log(LogLevel::info, fmt::format("{}: '{}' is no key of a scene, and counts only through its aliases",
                                      root.keys[k].where.text(), root.keys[k].value));
    }
    root.keys.erase(root.keys.begin() + static_cast<std::ptrdiff_t>(k));
    root.items.erase(root.items.begin() + static_cast<std::ptrdiff_t>(k));
  }
  return root;
}

World read_world(const Options& options, const Constants& constants) {
  World world{.constants = constants,
              .dimensions = constants.dimensions,
              .real = options.text("precision").value == "double" ? Scalar::float64 : Scalar::float32,
              .start_time = options.real("start_time"),
              .end_time = options.real(options.has("end_time") ? "end_time" : "start_time"),
              .periodic = read_periodic(options.setting("periodic"), constants)};
  if (options.has("spacing")) world.spacing = options.real("spacing");
  if (options.has("seed")) world.constants.seed = options.integer("seed");
  if (options.has("gravity")) world.gravity = options.vector("gravity");
  if (options.has("domain")) world.domain = read_box(options.setting("domain"), constants, "domain");
  if (world.end_time < world.start_time) {
    throw InputError(options.where("end_time"),
                     fmt::format("'end_time' must not lie before the start, {}", world.start_time));
  }
  return world;
}

void read_series(const Setting& entries, const Registry& registry, const Log& log, World& world) {
  for (std::size_t k = 0; k < entries.keys.size(); ++k) {
    const Text& name = entries.keys[k];
    check_identifier(name, "a series");
    if (formula::is_built_in_function(name.value))
      throw InputError(
          name.where,
          fmt::format("formulas have a function '{}' already; give the series another name", name.value));
    Setting keys = entries.items[k];
    keys.text.where = name.where;
    const Options options(keys, series_parameters(), world.constants,
                          fmt::format("the series '{}'", name.value));
    TimeSeries series = registry.read_series(options, log);
    series.start_time = world.start_time;
    series.end_time = world.end_time;
    world.constants.series[name.value] = std::make_shared<const TimeSeries>(std::move(series));
  }
}

/// The item of `stages` for a scene that has an `end_time`, at `where`, and lists no scheme.
Setting default_scheme(const Scene& scene, const Location& where) {
  const auto is_points = [](const GroupDescription& group) { return group.kind == GroupKind::points; };
  if (!scene.registry.stages.contains("flow") || std::ranges::all_of(scene.groups, is_points))
    throw InputError(where,
                     "no stage advances time; add a scheme such as integrate, or leave out 'end_time'");
  return {.form = Setting::Form::text, .text = {"flow", where}};
}

}  // namespace

Region make_region(Context& context, const Setting& shapes) {
  const Registry& registry = context.internals().registry;
  Region region;
  for (auto& [type, options] :
       read_entries(shapes, registry.shapes, registry, context.world.constants, "shape")) {
    // A shape may refer to its options.
    const Options& kept = context.internals().shape_options.emplace_back(std::move(options));
    if (!region.fill.emplace_back(type->make(context, kept))->is_given()) continue;
    throw InputError(kept.where(), fmt::format("'{}' has no inside; use a shape such as 'box'", type->name));
  }
  return region;
}

Scene::Scene(Registry built_in, Source file, const std::map<std::string, std::string>& overrides,
             const Log& log)
    : name(file.name), root(without_templates(read_yaml(file), log)), registry(std::move(built_in)) {
  Constants constants;
  // A misspelt 'parameters' is named before the formulas that miss it.
  Options::check_keys(root, scene_parameters(), "a scene");
  const Setting* parameters = root.find("parameters");
  constants.values =
      resolve_parameters(parameters != nullptr ? *parameters : Setting{.text = root.text}, overrides);
  constants.dimensions = read_dimensions(root, constants);
  const Options options(root, scene_parameters(), constants, "a scene");
  world = read_world(options, constants);
  load_plugins(options.names("plugins"), registry, log);
  read_series(options.setting("series"), registry, log, world);
  constants = world.constants;
  refine = read_refined_boxes(options.setting("refine"), constants);
  const Setting& described = options.setting("groups");
  if (described.keys.empty()) throw InputError(options.where("groups"), "a scene needs at least one group");
  for (std::size_t k = 0; k < described.keys.size(); ++k)
    groups.push_back(read_group(described.keys[k], described.items[k], registry, constants));
  stage_items = options.setting("stages").items;
  stages = read_entries({.items = stage_items}, registry.stages, registry, constants, "stage");
  const auto is_scheme = [](const Entry<StageType>& entry) { return entry.type->phase == Phase::scheme; };
  if (std::ranges::none_of(stages, is_scheme) && world.end_time > world.start_time) {
    stage_items.insert(stage_items.begin(), default_scheme(*this, options.where("end_time")));
    stages = read_entries({.items = stage_items}, registry.stages, registry, constants, "stage");
  }
  const auto scheme = std::ranges::find_if(stages, is_scheme);
  if (std::ranges::count_if(stages, is_scheme) > 1) {
    throw InputError(
        std::find_if(scheme + 1, stages.end(), is_scheme)->options.where(),
        fmt::format("a scene has one scheme, and this one has '{}' already", scheme->type->name));
  }
}

}  // namespace sphagnum
