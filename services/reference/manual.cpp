#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sphagnum/services/reference.hpp>
#include <sstream>

#include "regression/plan.hpp"

namespace sphagnum {
namespace {

struct Topic {
  std::string name;
  std::string doc;
  std::vector<Parameter> parameters;
};

struct Chapter {
  std::string title;
  std::vector<Topic> topics;
};

std::vector<Chapter> chapters_of(const Registry& registry) {
  // The first four are in the order of Phase.
  std::vector<Chapter> chapters{{"Schemes"}, {"Physics"}, {"Analysis"}, {"Output"}, {"Shapes"}};
  for (const auto& [name, type] : registry.stages)
    chapters.at(static_cast<std::size_t>(type.phase)).topics.push_back({name, type.doc, type.parameters});
  for (const auto& [name, type] : registry.shapes)
    chapters.back().topics.push_back({name, type.doc, type.parameters});
  chapters.push_back({"The scene file",
                      {{"scene", "The keys at the top of a scene.", scene_parameters()},
                       {"group", "The keys of each entry of `groups`.", group_parameters(registry)},
                       {"motion", "The keys under a group's `motion`.", motion_parameters()},
                       {"rotation", "The keys under a motion's `rotation`.", rotation_parameters()},
                       {"series", "The keys of each entry of `series`.", series_parameters()},
                       {"refine", "The keys of each entry of `refine`.", refine_parameters()},
                       {"test", "The keys under a scene's `test`.", regression::test_parameters()}}});
  return chapters;
}

/// Such as "number in m, above 0".
std::string values_of(const Parameter& parameter) {
  // In the order of ParameterType.
  constexpr std::array types{"number", "integer", "true or false", "vector",      "matrix",
                             "text",   "name",    "list",          "file",        "time",
                             "list",   "map",     "numbers",       "list or file"};
  std::string text = types.at(static_cast<std::size_t>(parameter.type));
  if (!parameter.choices.empty()) {
    text = fmt::format("{}`{}`", parameter.type == ParameterType::names ? "list of " : "",
                       fmt::join(parameter.choices, "`, `"));
  }
  if (!parameter.unit.empty() && parameter.unit != "1") text += " in " + parameter.unit;
  if (parameter.positive) text += ", above 0";
  if (parameter.min) text += fmt::format(", at least {}", *parameter.min);
  if (parameter.max) text += fmt::format(", at most {}", *parameter.max);
  return parameter.varies ? text + "; may use `x`, `y`, `z`, `t`" : text;
}

std::string spelling_of(const Setting& setting) {
  if (setting.form == Setting::Form::text) return setting.text.value;
  std::vector<std::string> items;
  items.reserve(setting.items.size());
  for (std::size_t k = 0; k < setting.items.size(); ++k)
    items.push_back((setting.keys.empty() ? "" : setting.keys[k].value + ": ") +
                    spelling_of(setting.items[k]));
  return setting.keys.empty() ? fmt::format("[{}]", fmt::join(items, ", "))
                              : fmt::format("{{{}}}", fmt::join(items, ", "));
}

std::string default_of(const Parameter& parameter) {
  if (!parameter.default_value) return parameter.optional ? "optional" : "required";
  const Setting& value = *parameter.default_value;
  if (value.form != Setting::Form::text && value.items.empty()) return "optional";
  return fmt::format("default `{}`", spelling_of(value));
}

/// Goes on after `start`, and breaks lines between words so that they fit a terminal.
std::string wrapped(std::string start, const std::string& text) {
  constexpr std::size_t width = 100;
  const std::size_t indent = start.size();
  std::size_t column = indent;
  std::istringstream words(text);
  for (std::string word; words >> word; column += word.size()) {
    if (column > indent) {
      const bool fits = ++column + word.size() <= width;
      start += fits ? " " : "\n" + std::string(indent, ' ');
      if (!fits) column = indent;
    }
    start += word;
  }
  return start + "\n";
}

std::string as_cell(const std::string& text) {
  std::string cell;
  for (const char letter : text) {
    if (letter == '|') cell += '\\';
    cell += letter == '\n' ? ' ' : letter;
  }
  return cell;
}

}  // namespace

std::string scene_reference_overview(const Registry& registry) {
  std::string text;
  for (const Chapter& chapter : chapters_of(registry)) {
    text += chapter.title + "\n";
    for (const Topic& topic : chapter.topics)
      text += wrapped(fmt::format("  {:<21} ", topic.name), topic.doc);
  }
  return text + "\n'sphagnum stages NAME' shows the keys of each.\n";
}

std::string scene_reference_entry(const Registry& registry, const std::string& name) {
  std::string text;
  std::vector<std::string> names;
  for (const Chapter& chapter : chapters_of(registry)) {
    for (const Topic& topic : chapter.topics) {
      names.push_back(topic.name);
      if (topic.name != name) continue;
      text += fmt::format("{} ({})\n{}\n", name, chapter.title, wrapped("  ", topic.doc));
      for (const Parameter& parameter : topic.parameters) {
        text += fmt::format("  {}: {}; {}\n", parameter.name, values_of(parameter), default_of(parameter));
        if (!parameter.doc.empty()) text += wrapped("      ", parameter.doc);
      }
    }
  }
  if (!text.empty()) return text;
  throw InputError(
      {"sphagnum stages"},
      fmt::format("there is no stage or shape '{}'; {} (A plugin's are shown with --plugins FILE.)", name,
                  suggestion(name, names)));
}

std::string scene_reference_markdown(const Registry& registry) {
  std::string contents;
  std::string text;
  for (const Chapter& chapter : chapters_of(registry)) {
    std::vector<std::string> links;
    text += fmt::format("\n## {}\n", chapter.title);
    for (const Topic& topic : chapter.topics) {
      links.push_back(fmt::format("[{0}](#{0})", topic.name));
      text += fmt::format("\n### {}\n\n{}\n\n| Key | Value | Use | Meaning |\n|---|---|---|---|\n",
                          topic.name, topic.doc);
      for (const Parameter& parameter : topic.parameters) {
        text += fmt::format("| `{}` | {} | {} | {} |\n", parameter.name, as_cell(values_of(parameter)),
                            as_cell(default_of(parameter)), as_cell(parameter.doc));
      }
    }
    contents += fmt::format("- {}: {}\n", chapter.title, fmt::join(links, ", "));
  }
  return fmt::format(R"(# Reference

<!-- Generated. To bring it up to date: build/bin/sphagnum stages --markdown > docs/reference.md -->

Every stage, shape and key of a scene. Any number may be a formula of the scene's `parameters`.

{}
`sphagnum stages NAME` prints one entry. For completion in an editor that uses the YAML language server, run
`sphagnum schema > scene.schema.json`, and start the scene with
`# yaml-language-server: $schema=scene.schema.json`. With `--plugins FILE`, both commands also know a plugin, or all
the plugins of a scene.
{})",
                     contents, text);
}

}  // namespace sphagnum
