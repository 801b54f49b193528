#pragma once
#include <set>

#include "output_handle.hpp"

namespace sphagnum {

/// What the file `.sphagnum-files` says of the run that wrote to its folder.
struct FolderListing {
  /// The scene's path from the folder, so that a project can be moved together with its output.
  std::string scene;
  /// Hashes of all the scene's values, and of those that decide its steps. Release 0.1 wrote neither.
  std::string digest;
  std::string physics;
  /// Relative to the folder, and without the checkpoints.
  std::set<std::string> files;
  /// The run reached the scene's end.
  bool is_finished = false;
  /// Some of the files may be in `previous` already.
  bool is_moving = false;
};

/// A folder's listing, locked against other runs for as long as this lives.
class LockedListing {
 public:
  static bool is_in(const std::filesystem::path& folder);
  /// With no lock. Empty if the folder has none.
  static FolderListing read(const std::filesystem::path& folder);

  /// Makes the folder and the file if need be. Refuses a folder that another run is writing to.
  explicit LockedListing(const std::filesystem::path& folder);

  void replace(const FolderListing& listing) const;
  void add(const std::string& file) const;
  void mark_finished() const;
  void mark_moving() const;
  /// Throws if the folder is no longer where it was. Any thread may call it.
  void check_place() const;
  void flush_to_disk() const;

 private:
  std::filesystem::path folder_;
  OutputHandle file_;
};

/// Whether a name stands for something within the folder that it is relative to.
bool stays_inside(const std::filesystem::path& name);
/// Removes a listed file, and its own folder with the last file there.
void remove_listed(const std::filesystem::path& folder, const std::string& name);
/// Those of `files` that are missing from the folder, or empty.
std::set<std::string> absent_from(const std::filesystem::path& folder, const std::set<std::string>& files);
/// Says how many files of that folder are missing or empty, and names them.
std::string describe_absent(const std::filesystem::path& folder, const std::set<std::string>& absent);
[[noreturn]] void fail_to_use(const std::filesystem::path& folder, const std::error_code& cause);

}  // namespace sphagnum
