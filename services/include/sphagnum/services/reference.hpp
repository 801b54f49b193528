#pragma once
// What scenes can say, for people and for editors. All of it comes from the declarations that check scenes.
#include <sphagnum/scene_format.hpp>

namespace sphagnum {

/// A line for each stage and shape.
std::string scene_reference_overview(const Registry& registry);
/// The keys of one stage or shape, or of `scene`, `group` or `test`. An unknown name is an InputError.
std::string scene_reference_entry(const Registry& registry, const std::string& name);
/// All entries, as docs/reference.md.
std::string scene_reference_markdown(const Registry& registry);

/// JSON Schema, draft 7, which editors know best.
std::string scene_json_schema(const Registry& registry);

/// Adds plugins to a registry, so that the calls above describe them too. Each file is a plugin, or a scene
/// that loads some.
void load_plugins_to_describe(const std::vector<std::string>& files, Registry& registry, const Log& log = {});

}  // namespace sphagnum
