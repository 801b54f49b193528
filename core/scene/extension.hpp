#pragma once
// The plugins that bring code of their own.
#include <sphagnum/registry.hpp>

namespace sphagnum {

/// The stage that a kernel plugin's manifest describes.
StageType kernel_stage(const Setting& manifest);

/// The plugins in a shared library. A failure blames `named_at`.
Registry load_library(const std::filesystem::path& path, const Location& named_at);

}  // namespace sphagnum
