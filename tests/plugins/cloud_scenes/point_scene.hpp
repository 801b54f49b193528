#pragma once
#include "support/logged_scene.hpp"
#include "support/numbers.hpp"

/// A scene whose one group, `g`, comes from a file of points.
struct PointScene : LoggedScene {
  const sphagnum::Group& read(const std::string& name, std::string_view text, const std::string& more = "",
                              int dimensions = 3, const std::string& kind = "points") {
    folder.write(name, text);
    simulation =
        load("dimensions: " + std::to_string(dimensions) + "\nspacing: 1\ngroups:\n  g: {kind: " + kind +
             ", fill: [points: {file: " + name + more + "}]}");
    return simulation->group("g");
  }

  Numbers positions() const {
    Numbers values = simulation->group("g").position().read();
    for (std::size_t k = 0; k < values.size(); ++k)
      values[k] += simulation->world().origin.at(k % simulation->world().axes());
    return values;
  }

  std::optional<sphagnum::Simulation> simulation;
};
