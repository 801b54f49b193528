#include <fmt/format.h>

#include <sphagnum/internal/limits.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "reference/reference.hpp"

namespace sphagnum::cli {
namespace {

/// The built-in plugins, and those of the request's files, which are plugins or scenes that load some.
Registry described_plugins(const Request& request) {
  std::vector<Text> files;
  for (const std::string& file : request.files) {
    if (!is_yaml(file) || !is_scene(file)) {
      files.push_back({file});
      continue;
    }
    const Setting scene = read_yaml({file, read_source(file)});
    if (const Setting* plugins = scene.find("plugins")) {
      if (plugins->form == Setting::Form::text) files.push_back(plugins->text);
      for (const Setting& item : plugins->items)
        files.push_back(item.expect(Setting::Form::text, "plugins").text);
    }
  }
  Registry registry = all_plugins();
  load_plugins(files, registry, request.log);
  return registry;
}

}  // namespace

int stages(const Request& request) {
  const Registry registry = described_plugins(request);
  say("{}", request.markdown        ? reference::markdown_page(registry)
            : request.topic.empty() ? reference::overview(registry)
                                    : reference::description(registry, request.topic));
  return 0;
}

int schema(const Request& request) {
  say("{}", reference::json_schema(described_plugins(request)));
  return 0;
}

int examples() {
  const std::filesystem::path folder = own_prefix() / "share/sphagnum/scenes";
  if (!std::filesystem::is_directory(folder))
    throw Error(fmt::format("the examples are missing from '{}'; install Sphagnum again", folder.string()));
  say("{}\n", std::filesystem::canonical(folder).string());
  return 0;
}

}  // namespace sphagnum::cli
