#pragma once
#include "scenes.hpp"

/// A scene in a folder of its own, with all that it logs.
struct LoggedScene {
  sphagnum::Simulation load_file(const std::filesystem::path& path,
                                 const sphagnum::Registry& registry = test_plugins()) {
    return {registry,
            path,
            {.device = test_device(),
             .output_folder = folder / "out",
             .log = [this](sphagnum::LogLevel level, const std::string& text) {
               (level == sphagnum::LogLevel::warning ? warnings : notices) += text + "\n";
             }}};
  }
  sphagnum::Simulation load(const std::string& text, const sphagnum::Registry& registry = test_plugins()) {
    return load_file(folder.write("scene.yaml", "version: 1\n" + text), registry);
  }

  TemporaryFolder folder;
  std::string warnings;
  std::string notices;
};

/// How many of `values` are not within `margin` of `row`, repeated.
inline std::size_t misses(const std::vector<double>& values, const std::vector<double>& row, double margin) {
  REQUIRE(!values.empty());
  std::size_t count = 0;
  for (std::size_t k = 0; k < values.size(); ++k)
    count += std::abs(values[k] - row[k % row.size()]) <= margin ? 0 : 1;
  return count;
}
