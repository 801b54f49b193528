#pragma once
// What scenes can say, for people and for editors. All of it comes from the declarations that check scenes.
#include <sphagnum/scene_format.hpp>

namespace sphagnum::reference {

/// A line for each stage and shape.
std::string overview(const Registry& registry);
/// The keys of one stage or shape, or of `scene`, `group` or `test`.
std::string description(const Registry& registry, const std::string& name);
/// All descriptions, as docs/reference.md.
std::string markdown_page(const Registry& registry);

/// JSON Schema, draft 7, which editors know best.
std::string json_schema(const Registry& registry);

}  // namespace sphagnum::reference
