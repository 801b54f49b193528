#pragma once
#include <nlohmann/json.hpp>

#include "support/scenes.hpp"

using sphagnum::read_file;
namespace fs = std::filesystem;

constexpr const char* small_dam_break = R"(
parameters: {duration: 0.02, cfl: 0.2, width: 0.1}
dimensions: 2
spacing: 0.01
gravity: [0, -9.81]
end_time: duration
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [width, 0.1]}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [2 * width, 0.15]}]}
stages:
  - wcsph: {sound_speed: 15, cfl: cfl}
  - artificial_viscosity: {alpha: 0.02}
  - density_diffusion
  - totals: {every: 0.01}
  - vtk: {every: 0.01}
)";

/// The hashes of files' contents, by their paths.
using Files = std::map<std::string, std::size_t>;

/// A folder with that scene as `dam.yaml`.
class Project : public TemporaryFolder {
 public:
  Project() { write("dam.yaml", small_dam_break); }

  /// Returns what the line printed.
  std::string expect(int status, const std::string& line) const {
    const Outcome outcome = shell(path(), line);
    CAPTURE(line, outcome.output);
    REQUIRE(outcome.status == status);
    return outcome.output;
  }
  nlohmann::json report(const fs::path& folder = "out/dam") const {
    return nlohmann::json::parse(read_file(*this / folder / "run.json"));
  }
  /// All files below a folder, but for the hidden ones.
  Files contents(const fs::path& folder) const {
    Files files;
    std::error_code absent;
    for (const fs::path& file : fs::recursive_directory_iterator(*this / folder, absent)) {
      if (fs::is_regular_file(file) && !file.filename().string().starts_with('.'))
        files[file.lexically_relative(*this / folder)] = std::hash<std::string>()(read_file(file));
    }
    return files;
  }
  std::size_t frames() const { return std::distance(fs::directory_iterator(*this / "out/dam/water"), {}); }
};
