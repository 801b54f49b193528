#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <sphagnum/options.hpp>
#include <sphagnum/output_folder.hpp>
#include <sstream>

#include "text_file.hpp"

namespace sphagnum {
namespace {

namespace fs = std::filesystem;

/// Its first line names the scene, and each further line a file. The last may be `finished_mark`.
constexpr const char* list_name = ".sphagnum-files";
constexpr const char* finished_mark = "/finished";

bool stays_inside(const fs::path& name) {
  return !name.empty() && name.is_relative() && std::ranges::count(name, "..") == 0;
}

[[noreturn]] void fail_to_use(const fs::path& folder, const std::error_code& cause) {
  throw Error(fmt::format("cannot use the output folder '{}': {}", folder.string(), cause.message()));
}

}  // namespace

/// The list of files, locked for as long as this lives. The system drops the lock however the process ends.
class OutputFolder::List {
 public:
  explicit List(const fs::path& folder)
      : path_(folder / list_name), lock_(::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    if (lock_ < 0) fail_to_use(folder, {errno, std::generic_category()});
    // Some network file systems have no locks, which is no reason to refuse them.
    if (flock(lock_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
    close(lock_);
    throw InputError({folder.string()},
                     "another run is writing to this folder; wait for it, or choose another with --out");
  }
  List(const List&) = delete;
  List& operator=(const List&) = delete;
  ~List() { close(lock_); }

  /// In place, since the lock is on this very file.
  void replace(const std::string& identity, const std::set<std::string>& files) {
    std::string text = identity + "\n";
    for (const std::string& name : files) text += name + "\n";
    file_ = std::ofstream(path_, std::ios::binary | std::ios::in);
    write_checked(file_, text, path_);
    fs::resize_file(path_, text.size());
  }
  void add(const std::string& line) { write_checked(file_, line + "\n", path_); }

 private:
  fs::path path_;
  int lock_;
  std::ofstream file_;
};

OutputFolder::OutputFolder(bool is_keeper) : is_keeper_(is_keeper) {}
OutputFolder::~OutputFolder() = default;

void OutputFolder::claim(const std::string& name, const Location& where) {
  if (!stays_inside(name))
    throw InputError(where, fmt::format("'{}' would lie outside the output folder", name));
  check_file_name({name, where}, "an output");
  const auto [first, is_new] = claims_.emplace(name, where);
  if (is_new) return;
  throw InputError(
      where,
      fmt::format("'{}' is already written by the stage at {}; give this one another name or other groups",
                  name, first->second.text()));
}

void OutputFolder::open(const fs::path& folder, const std::string& scene, bool overwrite) try {
  if (fs::exists(folder) && !fs::is_directory(folder))
    throw InputError({folder.string()}, "this is a file, not a folder; choose a folder with --out");
  // Relative, so that a project can be moved together with its output.
  identity_ = fs::proximate(fs::absolute(scene), fs::absolute(folder)).string();
  overwrite_ = overwrite;
  files_.clear();
  list_.reset();
  if (is_keeper_ && fs::exists(folder / list_name)) {
    list_ = std::make_unique<List>(folder);
    std::ifstream lines(folder / list_name);
    std::getline(lines, earlier_identity_);
    for (std::string line; std::getline(lines, line);) {
      was_finished_ = line == finished_mark;
      if (stays_inside(line)) files_.insert(line);
    }
  }
  folder_ = folder;
} catch (const fs::filesystem_error& error) {
  fail_to_use(folder, error.code());
}

void OutputFolder::refuse_other_scene() const {
  if (overwrite_ || earlier_identity_.empty() || earlier_identity_ == identity_) return;
  throw InputError({folder_.string()},
                   fmt::format("this folder holds the output of another scene ({}); choose "
                               "another with --out, or replace it with --overwrite",
                               (folder_ / earlier_identity_).lexically_normal().string()));
}

void OutputFolder::remove(const std::string& name) {
  fs::remove(folder_ / name);
  // A folder goes with its last file.
  std::error_code still_in_use;
  if (fs::path(name).has_parent_path()) fs::remove((folder_ / name).parent_path(), still_in_use);
}

void OutputFolder::refuse_strangers() const try {
  if (!is_keeper_) return;
  for (const auto& claim : claims_) {
    const bool is_ours =
        std::ranges::any_of(files_, [&](const fs::path& name) { return *name.begin() == claim.first; });
    const fs::path path = folder_ / claim.first;
    if (overwrite_ || is_ours || reserved_.contains(claim.first) || !fs::exists(path) || fs::is_empty(path))
      continue;
    throw InputError({path.string()},
                     "this is in the way, and no run of this scene made it; choose another folder with "
                     "--out, or replace it with --overwrite");
  }
} catch (const fs::filesystem_error& error) {
  fail_to_use(folder_, error.code());
}

void OutputFolder::begin(bool resumes) try {
  if (!is_keeper_) return;
  fs::create_directories(folder_);
  if (!list_) list_ = std::make_unique<List>(folder_);
  awaits_state_ = resumes;
  if (resumes) return;
  for (const std::string& name : files_) remove(name);
  files_.clear();
  list_->replace(identity_, files_);
} catch (const fs::filesystem_error& error) {
  fail_to_use(folder_, error.code());
}

void OutputFolder::refuse_unshared() const try {
  if (is_keeper_ || !is_open()) return;
  // Over NFS, a folder that was absent a moment ago seems so until one tries to make it.
  fs::create_directories(folder_);
  if (fs::exists(folder_ / list_name)) return;
  throw InputError(
      {folder_.string()},
      "this is not the same folder for all ranks; choose one on a shared file system with --out");
} catch (const fs::filesystem_error& error) {
  fail_to_use(folder_, error.code());
}

fs::path OutputFolder::add(const std::string& name) {
  if (!stays_inside(name) || !claims_.contains(fs::path(name).begin()->string())) {
    throw Error(fmt::format("a stage wants to write '{}', which it has not claimed", name));
  }
  if (awaits_state_) {
    throw Error(
        fmt::format("a stage would write '{}' anew in its 'start', so the run cannot be resumed; it should "
                    "use a Table or add_growing",
                    name));
  }
  if (is_keeper_ && files_.insert(name).second) list_->add(name);
  unflushed_.insert(name);
  fs::path path = folder_ / name;
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error)
    throw Error(fmt::format("cannot make the folder '{}': {}", path.parent_path().string(), error.message()));
  return path;
}

GrowingFile& OutputFolder::add_growing(const std::string& name, std::string head, std::string closing) {
  GrowingFile& file =
      growing_.insert_or_assign(name, GrowingFile(folder_ / name, std::move(head), std::move(closing)))
          .first->second;
  if (awaits_state_ || !is_keeper_) return file;
  add(name);
  file.create();
  return file;
}

std::vector<std::string> OutputFolder::keep(const State& state) {
  if (!is_keeper_) return {};
  if (state.is_restoring()) return rewind(state);
  std::string names = fmt::format("{}", fmt::join(files_, "\n"));
  state.keep("files", names);
  for (auto& [name, file] : growing_) {
    state.part("growing").part(name).keep("length", file.length_);
    state.part("growing").part(name).keep("hash", file.hash_);
  }
  return {};
}

std::vector<std::string> OutputFolder::rewind(const State& state) try {
  if (!list_) list_ = std::make_unique<List>(folder_);
  // Nothing changes before all is checked.
  std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> kept;
  std::vector<std::string> notices;
  for (const auto& [name, file] : growing_) {
    if (!state.part("growing").has(name)) continue;
    std::uint64_t length = 0;
    std::uint64_t hash = 0;
    state.part("growing").part(name).keep("length", length);
    state.part("growing").part(name).keep("hash", hash);
    if (fs::exists(file.path_) && file.begins_with(length, hash)) {
      kept[name] = {length, hash};
    } else if (fs::exists(file.path_) && !overwrite_) {
      throw InputError({file.path_.string()},
                       "this is not the file that the run had written up to its checkpoint; put that back, "
                       "or move this one away");
    } else {
      notices.push_back(fmt::format(
          "'{}' starts anew, without what the run had written before its checkpoint", file.path_.string()));
    }
  }
  std::optional<std::string> names;
  state.keep("files", names);
  std::set<std::string> earlier;
  std::istringstream lines(names.value_or(""));
  for (std::string line; std::getline(lines, line);) earlier.insert(line);
  awaits_state_ = false;
  // Series are cut back first, so that none ever lists a frame that is gone.
  for (const auto& [name, end] : kept) growing_.at(name).cut_back(end.first, end.second);
  std::erase_if(files_, [&](const std::string& name) {
    if (!earlier.contains(name)) remove(name);
    return !earlier.contains(name);
  });
  list_->replace(identity_, files_);
  for (auto& [name, file] : growing_) {
    add(name);
    if (!kept.contains(name)) file.create();
  }
  return notices;
} catch (const fs::filesystem_error& error) {
  fail_to_use(folder_, error.code());
}

void OutputFolder::flush_to_disk() {
  std::set<fs::path> paths{folder_ / list_name};
  for (const auto& entry : growing_) unflushed_.insert(entry.first);
  for (const std::string& name : unflushed_) paths.insert({folder_ / name, (folder_ / name).parent_path()});
  for (const fs::path& path : paths) sphagnum::flush_to_disk(path);
  unflushed_.clear();
}

void OutputFolder::release(bool is_finished) {
  if (list_ && is_finished) list_->add(finished_mark);
  list_.reset();
}

}  // namespace sphagnum
