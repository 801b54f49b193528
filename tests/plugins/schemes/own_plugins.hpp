#pragma once
#include <fmt/format.h>

#include "support/logged_scene.hpp"
#include "support/refusals.hpp"

/// Loads a scene whose plugins are these files, which are saved beside it as `own0.yaml` and so on.
inline sphagnum::Simulation load_with(LoggedScene& scene, const std::string& text,
                                      const std::vector<std::string>& files) {
  std::string names;
  for (std::size_t k = 0; k < files.size(); ++k) {
    scene.folder.write(fmt::format("own{}.yaml", k), files[k]);
    names += fmt::format("own{}.yaml,", k);
  }
  return scene.load(fmt::format("plugins: [{}]\n{}", names, text));
}

/// Loading must fail at the mark in the plugin's file.
inline void check_plugin_refusal(const std::string& text, std::string file, const std::string& cause) {
  CAPTURE(file);
  LoggedScene scene;
  const std::string place = take_mark(file, scene.folder / "own0.yaml");
  check_input_error([&] { load_with(scene, text, {file}); }, place, cause);
}

/// Four points at x = 0.5, 1.5, 2.5 and 3.5, with a mass of 1 each.
inline std::string row_of_four(const std::string& stages, const std::string& initial = "") {
  return fmt::format(R"(dimensions: 2
spacing: 1
end_time: 1
groups:
  row: {{kind: points, fill: [box: {{min: 0, max: [4, 1]}}], initial: {{{}}}}}
stages: [{}]
)",
                     initial, stages);
}

/// Water, 0.5 m deep and wide, in a tank.
inline std::string still_tank(const std::string& stages, const std::string& density = "1000",
                              const std::string& gravity = "9.81") {
  return fmt::format(R"(dimensions: 2
spacing: 0.05
gravity: [0, -{}]
end_time: 0.05
groups:
  water: {{kind: fluid, density: {}, fill: [box: {{min: 0, max: [0.5, 0.5]}}]}}
  tank: {{kind: wall, fill: [tank: {{min: 0, max: [0.5, 0.7]}}]}}
stages: [{}]
)",
                     gravity, density, stages);
}
