#pragma once
#include "support/scenes.hpp"

/// Loads `scene` beside the kernel plugin `plugin.yaml`, whose source is `plugin.cl`.
inline sphagnum::Simulation load_with_kernel(const TemporaryFolder& folder, const std::string& scene,
                                             const std::string& manifest, std::string_view code,
                                             sphagnum::CodeForm form = sphagnum::CodeForm::automatic) {
  folder.write("plugin.yaml", "name: plugin\nsource: plugin.cl\n" + manifest);
  folder.write("plugin.cl", code);
  return {test_plugins(), folder.write("scene.yaml", scene), {.device = test_device(form)}};
}
