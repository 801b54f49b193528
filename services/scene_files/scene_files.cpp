#include "scene_files.hpp"

#include <sphagnum/internal/limits.hpp>
#include <sphagnum/options.hpp>

namespace sphagnum::scene_files {

bool is_yaml(const std::filesystem::path& path) {
  return path.extension() == ".yaml" || path.extension() == ".yml";
}

bool is_scene(const std::filesystem::path& path) try {
  const Setting file = read_yaml({path.native(), read_source(path)});
  const auto has = [&](const char* key) { return file.find(key) != nullptr; };
  return has("dimensions") || has("stages") || has("test") || (has("groups") && !has("name"));
} catch (const InputError&) {
  return true;
}

}  // namespace sphagnum::scene_files
