#pragma once
#include <fmt/format.h>

#include "support/logged_scene.hpp"

/// A 2-D tank with 100 particles of water, of which a test replaces parts.
struct SmallTank {
  std::string head = "gravity: [0, -9.81]\nend_time: 1";
  std::string water = "fill: [box: {min: 0, max: [0.5, 0.5]}]";
  std::string walls = "fill: [tank: {min: 0, max: [0.5, 0.7]}]";
  std::string more_groups;
  std::string scheme = "wcsph: {sound_speed: 30}";
  std::string stages = "artificial_viscosity: {alpha: 0.02}, density_diffusion";
  /// The text of a term file, which the scene then loads as `own.yaml`.
  std::string plugin;

  sphagnum::Simulation load(LoggedScene& scene) const {
    scene.folder.write("own.yaml", plugin);
    return scene.load(
        fmt::format("dimensions: 2\nspacing: 0.05\n{}\nplugins: [{}]\ngroups:\n  water: {{kind: fluid, "
                    "density: 1000, {}}}\n"
                    "  tank: {{kind: wall, {}}}\n  {}\nstages: [{}, {}]\n",
                    head, plugin.empty() ? "" : "own.yaml", water, walls, more_groups, scheme, stages));
  }

  std::string warnings_at_load() const {
    LoggedScene scene;
    load(scene);
    return scene.warnings;
  }

  std::string failure() const {
    LoggedScene scene;
    sphagnum::Simulation simulation = load(scene);
    try {
      simulation.run();
    } catch (const sphagnum::Error& error) {
      return error.what();
    }
    return "no failure";
  }
};
