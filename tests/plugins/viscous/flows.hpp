#pragma once
#include <functional>
#include <optional>

#include "support/numbers.hpp"
#include "support/scenes.hpp"

/// The text of a scene of scenes/validation. With `options`, wcsph and its stages stand in place of flow.
inline std::string validation_text(const std::string& name, const std::optional<std::string>& options) {
  std::string text = sphagnum::read_file(project_file("scenes/validation/" + name + ".yaml"));
  if (!options) return text;
  const std::size_t first = text.find("- flow");
  return text.replace(first, text.find('\n', first) - first,
                      "- wcsph: {sound_speed: 10" + *options + "}\n  - shifting\n  - density_diffusion");
}

inline const std::optional<std::string> under_flow;

inline sphagnum::Simulation validation_scene(const std::string& name,
                                             std::map<std::string, std::string> parameters,
                                             const std::optional<std::string>& wcsph_options) {
  return load_scene(validation_text(name, wcsph_options), {}, sphagnum::CodeForm::automatic,
                    {.parameters = std::move(parameters)});
}

/// One component of a field of vectors, by id.
inline Numbers part_of(const sphagnum::Group& group, const std::string& field, std::size_t axis) {
  return component_of(by_id(group, field), axis, static_cast<std::size_t>(group.dimensions()));
}

inline double largest_size(const Numbers& values) {
  return largest_difference(values, Numbers(values.size()));
}

/// How far any particle's velocity along x is from a profile over y.
inline double profile_error(const sphagnum::Group& fluid, const std::function<double(double)>& profile) {
  Numbers expected = part_of(fluid, "position", 1);
  std::ranges::transform(expected, expected.begin(), profile);
  return largest_difference(part_of(fluid, "velocity", 0), expected);
}

inline void run_until(sphagnum::Simulation& simulation, double time) {
  while (simulation.time() < time && simulation.step()) {
  }
}
