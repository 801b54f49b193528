#pragma once
// For tests that run scenes, in the process or through the command.
#include <sphagnum/simulation.hpp>

#include "testing.hpp"

/// A new, empty folder that goes away with the test.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
  const std::filesystem::path& path() const { return path_; }
  /// Returns the file's path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view text) const;

 private:
  std::filesystem::path path_;
};

/// A file of this repository.
std::filesystem::path project_file(const std::filesystem::path& name);

/// All built-in plugins.
sphagnum::Registry test_plugins();

/// Loads a scene named `scene.yaml` on the test device, with these term files registered as `term0.yaml` and
/// so on.
sphagnum::Simulation load_scene(std::string_view scene, const std::vector<std::string>& terms = {},
                                sphagnum::CodeForm form = sphagnum::CodeForm::automatic,
                                sphagnum::SimulationOptions options = {});

/// A field's rows in the order of rising id.
std::vector<double> by_id(const sphagnum::Group& group, const std::string& field);

/// A CSV file's columns by name.
std::map<std::string, std::vector<double>> read_table(const std::filesystem::path& path);

struct Outcome {
  int status;
  /// Standard output and standard error together.
  std::string output;
};

/// Runs a shell line in `folder`, with the built `sphagnum` first on the path.
Outcome shell(const std::filesystem::path& folder, const std::string& line);
