#pragma once
#include <filesystem>
#include <fstream>
#include <set>
#include <sphagnum/error.hpp>
#include <sphagnum/state.hpp>

namespace sphagnum {

/// A file that grows by whole records, and is valid after each. A resumed run finds it as it was at the
/// checkpoint.
class GrowingFile {
 public:
  /// Returns once the system has it. If that fails, the file is left as it was. It may be called from another
  /// thread.
  void append(std::string_view record);

 private:
  friend class OutputFolder;
  GrowingFile(std::filesystem::path path, std::string head, std::string closing);

  void create();
  /// Whether the file starts with the bytes that `length` and `hash` stand for.
  bool begins_with(std::uint64_t length, std::uint64_t hash) const;
  void cut_back(std::uint64_t length, std::uint64_t hash);

  std::filesystem::path path_;
  std::string head_;
  std::string closing_;
  std::ofstream file_;
  /// Of all before the closing.
  std::uint64_t length_ = 0;
  std::uint64_t hash_ = 0;
};

/// The folder of one run. It keeps a list of the files that the run makes, so that running the scene again
/// replaces those and touches no other.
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
  bool holds(const std::string& name) const { return files_.contains(name); }
  /// From Stage::start: adds a file that begins with `head`, and always ends with `closing`.
  GrowingFile& add_growing(const std::string& name, std::string head, std::string closing = {});

  // The rest is internal to the library.

  /// Claims a folder whose files the core looks after by itself.
  void reserve(const std::string& name, const Location& where) {
    claim(name, where);
    reserved_.insert(name);
  }
  /// Refuses a folder that another run is writing to. It changes nothing there yet.
  void open(const std::filesystem::path& folder, const std::string& scene, bool overwrite);
  /// Refuses a folder with the output of another scene, unless `overwrite` was set.
  void refuse_other_scene() const;

  /// The same for someone else's file under a claimed name.
  void refuse_strangers() const;
  /// Whether the run before reached its end.
  bool was_finished() const { return was_finished_; }
  /// Takes the folder over, and removes the earlier output unless a state is about to be restored.
  void begin(bool resumes);
  /// Once the keeper has begun, refuses a folder that this rank does not share with it.
  void refuse_unshared() const;
  /// Restoring drops all that was written later, with a notice for each file that has to start anew.
  std::vector<std::string> keep(const State& state);
  /// Waits until all files would outlast a power cut.
  void flush_to_disk();
  /// Lets other runs have the folder.
  void release(bool is_finished);

 private:
  class List;
  void remove(const std::string& name);
  std::vector<std::string> rewind(const State& state);

  bool is_keeper_;
  std::filesystem::path folder_;
  /// The scene's path from the folder, and that of the scene which wrote there before.
  std::string identity_;
  std::string earlier_identity_;
  bool overwrite_ = false;
  bool was_finished_ = false;
  bool awaits_state_ = false;
  std::map<std::string, Location> claims_;
  std::set<std::string> reserved_;
  std::set<std::string> files_;
  std::set<std::string> unflushed_;
  std::map<std::string, GrowingFile> growing_;
  std::unique_ptr<List> list_;
};

/// A CSV file whose first column is `time`.
class Table {
 public:
  /// From Stage::start. The name must have been claimed.
  Table(OutputFolder& output, const std::string& name, const std::vector<std::string>& columns);
  /// `values` are printed with the fewest digits that read back exactly.
  void add_row(double time, std::span<const double> values);

 private:
  GrowingFile* file_;
};

/// Writes `text` to `file` and flushes it, or throws with the cause.
void write_checked(std::ofstream& file, std::string_view text, const std::filesystem::path& path);
/// Waits until a file, or a folder's list of names, would outlast a power cut.
void flush_to_disk(const std::filesystem::path& path);

}  // namespace sphagnum
