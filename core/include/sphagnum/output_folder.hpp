#pragma once
#include <filesystem>
#include <fstream>
#include <map>
#include <span>
#include <sphagnum/error.hpp>

namespace sphagnum {

/// The folder of one run. It keeps a list of the files that the run makes, so that running the scene again
/// replaces those and touches no other.
class OutputFolder {
 public:
  /// Reserves a file or folder name before the run. Two claims of one name are an error at `where`.
  void claim(const std::string& name, const Location& where);

  /// Removes the earlier output of `scene`. Unless `overwrite` is set, it refuses a folder that holds the
  /// output of another scene, or someone else's file under a claimed name.
  void open(const std::filesystem::path& folder, const std::string& scene, bool overwrite);
  bool is_open() const { return !folder_.empty(); }

  /// Records a new file at or below a claimed name, makes its folder, and returns its full path.
  std::filesystem::path add(const std::string& name);

 private:
  std::filesystem::path folder_;
  std::map<std::string, Location> claims_;
  std::ofstream list_;
};

/// A CSV file whose first column is `time`. Each row is on disk as soon as it is added.
class Table {
 public:
  Table(const std::filesystem::path& path, const std::vector<std::string>& columns);
  /// `values` are printed with the fewest digits that read back exactly.
  void add_row(double time, std::span<const double> values);

 private:
  std::filesystem::path path_;
  std::ofstream file_;
};

/// Writes `text` to `file` and flushes it, or throws with the cause.
void write_checked(std::ofstream& file, std::string_view text, const std::filesystem::path& path);

}  // namespace sphagnum
