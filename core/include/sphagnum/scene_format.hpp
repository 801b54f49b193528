#pragma once
// For programs that describe scenes without running one, such as an editor.
#include <sphagnum/registry.hpp>

namespace sphagnum {

/// The keys of a scene, of one of its groups, of a group's `motion`, and of that motion's `rotation`.
std::vector<Parameter> scene_parameters();
std::vector<Parameter> group_parameters();
/// The same, with the kinds and keys of all its materials.
std::vector<Parameter> group_parameters(const Registry& registry);
std::vector<Parameter> motion_parameters();
std::vector<Parameter> rotation_parameters();
/// The keys of an entry of `series`, and of one of `refine`.
std::vector<Parameter> series_parameters();
std::vector<Parameter> refine_parameters();

/// Adds the files that a scene's `plugins` names to a registry.
void load_plugins(const std::vector<Text>& files, Registry& registry, const Log& log);

}  // namespace sphagnum
