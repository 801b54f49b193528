#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/services/regression.hpp>

#include "scene_files.hpp"

namespace sphagnum {
namespace {

using Paths = std::vector<std::filesystem::path>;

/// In the order of their names, and without what is hidden or a plugin's build folder, where CMake logs in
/// YAML.
Paths yaml_files_below(const std::filesystem::path& folder) {
  Paths files;
  for (std::filesystem::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::filesystem::path& path = entry->path();
    if (path.filename().string().starts_with('.') ||
        (entry->is_directory() && std::filesystem::exists(path / "CMakeCache.txt"))) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory() && scene_files::is_yaml(path)) {
      files.push_back(path.lexically_normal());
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

Paths find_scene_files(const std::vector<std::string>& places, const Log& log) {
  if (places.empty()) throw InputError({}, "name a scene, or a folder that holds some");
  Paths scenes;
  for (const std::string& given : places) {
    const bool is_folder = std::filesystem::is_directory(given);
    bool has_scene = false;
    for (const std::filesystem::path& file : is_folder ? yaml_files_below(given) : Paths{given}) {
      if (!scene_files::is_scene(file)) continue;
      has_scene = true;
      if (std::ranges::count(scenes, file) == 0) scenes.push_back(file);
    }
    if (has_scene) continue;
    if (is_folder && !given.ends_with(".baseline"))
      throw InputError({given}, "this folder holds no scene; name one with a .yaml file that has 'groups'");
    // A pattern in the shell also finds the scenes' plugins and baselines.
    if (log) log(LogLevel::info, fmt::format("{} is passed over, since it is no scene", given));
  }
  if (scenes.empty())
    throw InputError({places.at(0)}, "this is no scene; to test a plugin, name a scene that loads it");
  return scenes;
}

}  // namespace sphagnum
