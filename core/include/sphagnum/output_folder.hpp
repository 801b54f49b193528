#pragma once
#include <filesystem>
#include <fstream>
#include <functional>
#include <mutex>
#include <set>
#include <sphagnum/error.hpp>
#include <sphagnum/state.hpp>

namespace sphagnum {

class LockedListing;
class OutputHandle;
class OutputFolder;
struct FolderListing;

/// A file that grows by whole records, and is valid after each. A resumed run finds it as it was at the
/// checkpoint. If it is deleted or replaced during the run, it is written anew.
class GrowingFile {
 public:
  ~GrowingFile();

  /// Returns once the system has it. If that fails, the file is left as it was. It may be called from another
  /// thread.
  void append(std::string_view record);

 private:
  friend class OutputFolder;
  /// The length and the hash of all before the closing.
  struct Extent {
    std::uint64_t length = 0;
    std::uint64_t hash = 0;
  };

  GrowingFile(OutputFolder& folder, std::filesystem::path path, std::string head, std::string closing);

  void create();
  /// Whether the file at its path starts with those bytes.
  bool begins_with(const Extent& extent) const;
  void cut_back(const Extent& extent);
  /// Writes the file anew if it has been deleted or replaced. Throws if it has been changed in place.
  void mend();

  OutputFolder& folder_;
  std::filesystem::path path_;
  std::string head_;
  std::string closing_;
  /// Held by `append`, and by the folder while it looks after the file.
  std::mutex use_;
  std::unique_ptr<OutputHandle> file_;
  Extent extent_;
  /// What `mend` has done, and the user has not yet been told.
  std::vector<std::string> notices_;
};

/// A table's names of columns, with their values. The first is `time`.
using TableRow = std::vector<std::pair<std::string, double>>;

/// The folder of one run. It keeps a list of the files that the run makes, so that the next run there knows
/// them from all others.
class OutputFolder {
 public:
  /// Of several ranks, the first keeps the list and the growing files. Another writes only files that the
  /// first has added too.
  explicit OutputFolder(bool is_keeper = true);
  ~OutputFolder();

  /// Reserves a file or folder name before the run. Two claims of one name are an error at `where`.
  void claim(const std::string& name, const Location& where);
  bool is_open() const { return !folder_.empty(); }

  /// Records a new file at or below a claimed name, makes its folder, and returns its full path. The file is
  /// to be written once, and whole: resuming keeps or removes it.
  std::filesystem::path add(const std::string& name);
  /// Whether the run has such a file.
  bool holds(const std::string& name) const { return files_.contains(name) && !given_up_.contains(name); }
  /// From Stage::start: adds a file that begins with `head`, and always ends with `closing`.
  GrowingFile& add_growing(const std::string& name, std::string head, std::string closing = {});

  // The rest is internal to the library. Functions that return texts return warnings for the user.

  const std::map<std::string, Location>& claims() const { return claims_; }
  /// The last row of a table, by its file's name. It is empty if the table has none yet.
  TableRow latest_row(const std::string& name) const;
  void keep_latest_rows(const State& state);
  /// Names the folder, and touches nothing there. `take` is called before the first write, and must `begin`.
  void open(const std::filesystem::path& folder, std::function<void()> take);
  bool has_begun() const { return has_begun_; }
  /// A state is about to be restored, so what stages write in their `start` does not count.
  void await_state() { awaits_state_ = true; }
  /// Whether a state has been restored that goes on with files written before.
  bool continues() const { return restored_.has_value(); }
  /// A growing file that is no longer what it was in that state, if there is one.
  std::optional<std::filesystem::path> edited_file() const;
  void refuse_edited() const;
  /// Takes the folder over. Of the files in `listing`, those that the restored state has stay, and all others
  /// are removed. Only the keeper has a list.
  std::vector<std::string> begin(std::unique_ptr<LockedListing> list, const FolderListing& listing);
  /// Restoring drops all that was written later; before `begin`, only from then on.
  std::vector<std::string> keep(const State& state);

  /// Throws if the folder has been renamed or deleted, and mends the growing files.
  std::vector<std::string> look_after();
  /// Throws if files that the run wrote have gone since.
  void check_complete() const;
  /// Waits until all files would outlast a power cut.
  void flush_to_disk();
  /// Closes the growing files, which may fail as a write does.
  void close_files();
  /// Lets other runs have the folder.
  void release(bool is_finished);

 private:
  friend class GrowingFile;
  friend class Table;
  struct LatestRow {
    std::vector<std::string> columns;
    std::vector<double> values;
  };
  /// What the folder holds at one moment.
  struct Contents {
    std::set<std::string> files;
    std::map<std::string, GrowingFile::Extent> extents;
  };

  std::vector<std::string> rewind();

  bool is_keeper_;
  std::filesystem::path folder_;
  std::function<void()> take_;
  bool has_begun_ = false;
  bool awaits_state_ = false;
  /// From a restored state, until the folder has been brought back to it.
  std::optional<Contents> restored_;
  /// As in a FolderListing.
  std::string scene_;
  std::string digest_;
  std::string physics_;
  std::map<std::string, Location> claims_;
  std::set<std::string> files_;
  /// Those that were missing or empty when a state was restored.
  std::set<std::string> given_up_;
  std::set<std::string> unflushed_;
  std::map<std::string, std::unique_ptr<GrowingFile>> growing_;
  std::unique_ptr<LockedListing> list_;
  std::map<std::string, LatestRow> latest_rows_;
};

/// A CSV file whose first column is `time`.
class Table {
 public:
  /// From Stage::start. The name must have been claimed.
  Table(OutputFolder& output, const std::string& name, const std::vector<std::string>& columns);
  /// `values` are printed with the fewest digits that read back exactly.
  void add_row(double time, std::span<const double> values);

 private:
  /// Null if there is no output folder.
  GrowingFile* file_;
  std::vector<double>* latest_;
};

/// Writes `text` to `file` and flushes it, or throws with the cause.
void write_checked(std::ofstream& file, std::string_view text, const std::filesystem::path& path);
/// Closes `file`, or throws with the cause. NFS reports a full disk or an exceeded quota only then.
void close_checked(std::ofstream& file, const std::filesystem::path& path);
/// Waits until a file, or a folder's list of names, would outlast a power cut.
void flush_to_disk(const std::filesystem::path& path);

}  // namespace sphagnum
