#include <sphagnum/internal/limits.hpp>
#include <sphagnum/services/reference.hpp>

#include "scene_files/scene_files.hpp"

namespace sphagnum {

void load_plugins_to_describe(const std::vector<std::string>& files, Registry& registry, const Log& log) {
  std::vector<Text> plugin_files;
  for (const std::string& file : files) {
    if (!scene_files::is_yaml(file) || !scene_files::is_scene(file)) {
      plugin_files.push_back({file});
      continue;
    }
    const Setting scene = read_yaml({file, read_source(file)});
    if (const Setting* plugins = scene.find("plugins")) {
      if (plugins->form == Setting::Form::text) plugin_files.push_back(plugins->text);
      for (const Setting& item : plugins->items)
        plugin_files.push_back(item.expect(Setting::Form::text, "plugins").text);
    }
  }
  load_plugins(plugin_files, registry, log);
}

}  // namespace sphagnum
