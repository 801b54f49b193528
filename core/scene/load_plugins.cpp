#include <fmt/core.h>

#include "scene.hpp"

namespace sphagnum {

void load_plugins(const std::vector<Text>& files, Registry& registry, const Log& log) {
  Registry loaded;
  for (const Text& file : files) {
    const std::string path = (std::filesystem::path(file.where.file).parent_path() / file.value).string();
    StageType type = term_stage({path, read_file(path, file.where)});
    type.where = file.where;
    loaded.add(std::move(type));
  }
  for (auto& [name, type] : loaded.stages) {
    if (registry.stages.erase(name) > 0 && log) {
      log(LogLevel::info, fmt::format("{}: this plugin replaces the built-in '{}'", type.where.text(), name));
    }
    registry.add(std::move(type));
  }
}

}  // namespace sphagnum
