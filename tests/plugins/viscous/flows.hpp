#pragma once
#include <functional>

#include "support/numbers.hpp"
#include "support/scenes.hpp"

/// A scene of scenes/validation, with other values for its parameters and with `old_text` replaced.
inline sphagnum::Simulation validation_scene(const std::string& name,
                                             std::map<std::string, std::string> parameters,
                                             const std::string& old_text = "",
                                             const std::string& new_text = "") {
  std::string text = sphagnum::read_file(project_file("scenes/validation/" + name + ".yaml"));
  text.replace(text.find(old_text), old_text.size(), new_text);
  return load_scene(text, {}, sphagnum::CodeForm::automatic, {.parameters = std::move(parameters)});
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
