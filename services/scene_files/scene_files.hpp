#pragma once
// Scenes, term files and manifests are all YAML, so only their keys tell them apart.
#include <filesystem>

namespace sphagnum::scene_files {

bool is_yaml(const std::filesystem::path& path);
/// A file that cannot be read counts as a scene, so that loading it shows its fault.
bool is_scene(const std::filesystem::path& path);

}  // namespace sphagnum::scene_files
