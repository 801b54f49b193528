#include "scene_record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "base/hash.hpp"
#include "formula/syntax.hpp"

namespace sphagnum {
namespace {

using Record = std::map<std::string, std::string>;

std::uint64_t hash_of_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::uint64_t hash = hash_of("");
  for (std::string part(1U << 16U, '\0'); file.read(part.data(), std::ssize(part)).gcount() > 0;)
    hash = hash_of({part.data(), static_cast<std::size_t>(file.gcount())}, hash);
  return hash;
}

/// A formula's value if it has one, or else its text with the values of the parameters in it.
std::string meaning_of(const Text& text, const Constants& constants, bool may_be_formula) {
  std::string meaning;
  // Without comments, and on one line.
  std::istringstream lines(text.value);
  for (std::string line; std::getline(lines, line);) {
    line.erase(std::min(line.find('#'), line.size()));
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (!line.empty()) meaning += (meaning.empty() ? "" : "; ") + line;
  }
  if (!may_be_formula) return meaning;
  try {
    std::set<std::string> used;
    formula::walk(formula::parse_expression(text), [&](const formula::Expression& part) {
      if (part.form == formula::Expression::Form::name && constants.values.contains(part.word))
        used.insert(part.word);
    });
    for (const std::string& name : used)
      meaning += fmt::format(", with {} = {}", name, constants.values.at(name));
    return fmt::format("{}", fmt::join(Formula(text, constants).evaluate(), ", "));
  } catch (const InputError&) {
    return meaning;
  }
}

/// `constants` are absent in a plugin's file, which does not see the scene's.
void add_setting(const Setting& setting, const std::string& key, const Constants* constants, Record& record) {
  for (std::size_t k = 0; k < setting.items.size(); ++k) {
    const std::string name = setting.keys.empty() ? std::to_string(k + 1) : setting.keys[k].value;
    if (constants != nullptr || name != "doc")
      add_setting(setting.items[k], fmt::format("{}.{}", key, name), constants, record);
  }
  if (setting.form != Setting::Form::text) return;
  const auto path = std::filesystem::path(setting.where().file).parent_path() / setting.text.value;
  std::error_code is_no_path;
  if (!path.has_extension() || key.ends_with(".name") ||
      !std::filesystem::is_regular_file(path, is_no_path)) {
    record[key] =
        meaning_of(setting.text, constants != nullptr ? *constants : Constants{}, constants != nullptr);
  } else if (constants != nullptr && key.starts_with("plugins") &&
             (path.extension() == ".yaml" || path.extension() == ".yml")) {
    const Setting plugin = read_yaml({path.native(), read_file(path)});
    const Setting* name = plugin.find(plugin.find("scheme") != nullptr ? "scheme" : "name");
    add_setting(plugin, "plugins." + name->text.value, nullptr, record);
  } else {
    record[key] = fmt::format("a file with the hash {:016x}", hash_of_file(path));
  }
}

Record parse_record(const std::string& text) {
  Record record;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t equals = line.find(" = ");
    if (equals != std::string::npos) record[line.substr(0, equals)] = line.substr(equals + 3);
  }
  return record;
}

enum class Risk { safe, changes_physics, changes_particles };

/// The type of the stage, and the declaration of its parameter, that a key such as `output.probe deep.every`
/// is of. Either may be null.
std::pair<const StageType*, const Parameter*> declarations_of(const std::string& key,
                                                              const Registry& registry) {
  const std::size_t first = key.find('.') + 1;
  const auto type = registry.stages.find(key.substr(first, key.find_first_of(" .", first) - first));
  if (type == registry.stages.end()) return {};
  const std::size_t dot = key.find('.', first);
  const std::string name =
      dot == std::string::npos ? "" : key.substr(dot + 1, key.find('.', dot + 1) - dot - 1);
  const auto parameter = std::ranges::find(type->second.parameters, name, &Parameter::name);
  return {&type->second, parameter == type->second.parameters.end() ? nullptr : &*parameter};
}

/// Output stages may come and go, but one that stays must go on measuring the same thing.
Risk risk_for_stage(const std::string& key, const Record& saved, const Record& present,
                    const Registry& registry) {
  const auto has_stage = [&](const Record& record) {
    return std::ranges::any_of(record, [&](const auto& entry) {
      return entry.second == "listed" && (key + ".").starts_with(entry.first + ".");
    });
  };
  const bool stays = has_stage(saved) && has_stage(present);
  const auto [type, parameter] = declarations_of(key, registry);
  const auto on_change = parameter != nullptr ? parameter->on_change : Parameter::OnChange::asks_for_consent;
  if (on_change == Parameter::OnChange::refuses && stays) return Risk::changes_particles;
  if (on_change == Parameter::OnChange::goes_on) return Risk::safe;
  if (!key.starts_with("output.")) return Risk::changes_physics;
  if (key.ends_with(".every") || key.ends_with(".encoding")) return Risk::safe;
  return stays || (type != nullptr && type->steers) ? Risk::changes_physics : Risk::safe;
}

Risk risk_of(const std::string& key, const Record& saved, const Record& present, const Registry& registry) {
  if (key.starts_with("output.") || key.starts_with("stages."))
    return risk_for_stage(key, saved, present, registry);
  // A motion's table grows with `end_time`. That the wall does not jump is checked with its state.
  if (key == "end_time" || key.ends_with(".motion.file")) return Risk::safe;
  if (key.starts_with("groups.")) {
    const auto is_under = [&](const char* part) { return key.find(part, 7) != std::string::npos; };
    return is_under(".motion.") ? Risk::changes_physics : Risk::changes_particles;
  }
  const bool is_physics = key.starts_with("plugins") || key.starts_with("gravity") ||
                          key.starts_with("domain") || key.starts_with("series.");
  return is_physics ? Risk::changes_physics : Risk::changes_particles;
}

}  // namespace

std::vector<std::string> stage_keys(const Scene& scene) {
  std::vector<std::string> keys;
  std::map<std::string, int> uses;
  for (const auto& [type, options] : scene.stages) {
    const bool is_named = options.has("name") && options.setting("name").form == Setting::Form::text;
    const std::string key = is_named ? type->name + " " + options.text("name").value : type->name;
    keys.push_back(++uses[key] == 1 ? key : fmt::format("{} #{}", key, uses[key]));
  }
  return keys;
}

std::string record_of(const Scene& scene, const Vector& origin) {
  const Constants& constants = scene.world.constants;
  Record record{{"origin", fmt::format("{}", fmt::join(origin, ", "))}};
  for (std::size_t k = 0; k < scene.root.keys.size(); ++k) {
    const std::string& key = scene.root.keys[k].value;
    if (key != "version" && key != "parameters" && key != "test" && key != "stages")
      add_setting(scene.root.items[k], key, &constants, record);
  }
  // The order of groups decides that of sums, and the places of bodies.
  for (const GroupDescription& group : scene.groups)
    record["groups"] += (record["groups"].empty() ? "" : ", ") + group.name.value;
  const std::vector<std::string> keys = stage_keys(scene);
  for (std::size_t k = 0; k < keys.size(); ++k) {
    const std::string key = (scene.stages[k].type->phase == Phase::output ? "output." : "stages.") + keys[k];
    record[key] = "listed";
    const Setting& item = scene.stage_items[k];
    if (!item.items.empty()) add_setting(item.items[0], key, &constants, record);
  }
  std::string text;
  for (const auto& [key, value] : record) text += fmt::format("{} = {}\n", key, value);
  return text;
}

std::string physics_in(const std::string& record, const Registry& registry) {
  const Record values = parse_record(record);
  std::string text;
  for (const auto& [key, value] : values) {
    if (risk_of(key, values, {}, registry) != Risk::safe) text += fmt::format("{} = {}\n", key, value);
  }
  return text;
}

bool compare_records(const Scene& scene, const std::string& saved, const std::string& present,
                     bool accept_changes, const Location& checkpoint, const Log& log) {
  const Record before = parse_record(saved);
  const Record now = parse_record(present);
  Record all = before;
  all.insert(now.begin(), now.end());
  std::map<Risk, std::string> differences;
  for (const auto& entry : all) {
    const auto value = [&](const Record& record) {
      return record.contains(entry.first) ? record.at(entry.first) : "absent";
    };
    if (value(before) != value(now))
      differences[risk_of(entry.first, before, now, scene.registry)] +=
          fmt::format("\n  {} was {}, and is {}", entry.first, value(before), value(now));
  }
  const bool is_hopeless = differences.contains(Risk::changes_particles);
  if (is_hopeless || (differences.contains(Risk::changes_physics) && !accept_changes)) {
    throw InputError(
        checkpoint,
        fmt::format("{} has changed since this was saved:{}{}\nChange it back, {}or start anew without "
                    "--resume, in another folder with --out",
                    scene.name, differences[Risk::changes_particles], differences[Risk::changes_physics],
                    is_hopeless ? "" : "go on all the same with --accept-changes, "));
  }
  if (differences.empty()) return false;
  const bool has_new_physics = differences.contains(Risk::changes_physics);
  log(LogLevel::warning,
      fmt::format("{} has changed since the checkpoint, and goes on as it is now:{}{}", scene.name,
                  differences[Risk::changes_physics], differences[Risk::safe]));
  return has_new_physics;
}

}  // namespace sphagnum
