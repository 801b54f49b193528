#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sphagnum/options.hpp>
#include <sphagnum/output_folder.hpp>
#include <sstream>
#include <utility>

#include "base/text_file.hpp"
#include "folder_listing.hpp"

namespace sphagnum {

namespace fs = std::filesystem;

OutputFolder::OutputFolder(bool is_keeper) : is_keeper_(is_keeper) {}
OutputFolder::~OutputFolder() = default;

void OutputFolder::claim(const std::string& name, const Location& where) {
  if (!stays_inside(name))
    throw InputError(where, fmt::format("'{}' would lie outside the output folder", name));
  // Room for an ending such as `_surface.pvd`. With a frame's number too, it stays within Linux's 255 bytes.
  check_file_name({name, where}, "an output", 24);
  const auto [first, is_new] = claims_.emplace(name, where);
  if (is_new) return;
  throw InputError(
      where,
      fmt::format("'{}' is already written by the stage at {}; give this one another name or other groups",
                  name, first->second.text()));
}

void OutputFolder::open(const fs::path& folder, std::function<void()> take) {
  folder_ = folder;
  take_ = std::move(take);
}

std::vector<std::string> OutputFolder::begin(std::unique_ptr<LockedListing> list,
                                             const FolderListing& listing) {
  has_begun_ = true;
  if (!is_keeper_) return {};
  list_ = std::move(list);
  scene_ = listing.scene;
  digest_ = listing.digest;
  physics_ = listing.physics;
  files_ = listing.files;
  try {
    return rewind();
  } catch (const Error&) {
    release(false);
    has_begun_ = false;
    throw;
  }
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
  if (!has_begun_ && take_) take_();
  if (list_) list_->check_place();
  if (list_ && files_.insert(name).second) list_->add(name);
  given_up_.erase(name);
  unflushed_.insert(name);
  fs::path path = folder_ / name;
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error)
    throw Error(fmt::format("cannot make the folder '{}': {}", path.parent_path().string(), error.message()));
  return path;
}

GrowingFile& OutputFolder::add_growing(const std::string& name, std::string head, std::string closing) {
  std::unique_ptr<GrowingFile>& file = growing_[name];
  // NOLINTNEXTLINE(modernize-make-unique): the constructor is private.
  file.reset(new GrowingFile(*this, folder_ / name, std::move(head), std::move(closing)));
  if (!list_ || awaits_state_) return *file;
  add(name);
  file->create();
  return *file;
}

std::vector<std::string> OutputFolder::keep(const State& state) {
  awaits_state_ = false;
  if (!is_keeper_) return {};
  const auto keep_extent = [&](const std::string& name, GrowingFile::Extent& extent) {
    state.part("growing").part(name).keep("length", extent.length);
    state.part("growing").part(name).keep("hash", extent.hash);
  };
  if (!state.is_restoring()) {
    if (!has_begun_ && !restored_) return {};
    std::string names = fmt::format("{}", fmt::join(has_begun_ ? files_ : restored_->files, "\n"));
    state.keep("files", names);
    for (auto& [name, file] : growing_) {
      if (has_begun_) keep_extent(name, file->extent_);
      if (!has_begun_ && restored_->extents.contains(name)) keep_extent(name, restored_->extents[name]);
    }
    return {};
  }
  restored_.reset();
  if (state.has("files")) {
    restored_.emplace();
    std::string names;
    state.keep("files", names);
    std::istringstream lines(names);
    for (std::string line; std::getline(lines, line);) restored_->files.insert(line);
    for (const auto& [name, file] : growing_) {
      if (state.part("growing").has(name)) keep_extent(name, restored_->extents[name]);
    }
  }
  if (!has_begun_) return {};
  if (!list_) list_ = std::make_unique<LockedListing>(folder_);
  refuse_edited();
  return rewind();
}

std::optional<fs::path> OutputFolder::edited_file() const {
  if (!restored_) return {};
  for (const auto& [name, extent] : restored_->extents) {
    if (fs::exists(folder_ / name) && !growing_.at(name)->begins_with(extent)) return folder_ / name;
  }
  return {};
}

void OutputFolder::refuse_edited() const {
  const std::optional<fs::path> file = edited_file();
  if (!file) return;
  throw InputError({file->string()},
                   "this is not the file that the run had written up to its checkpoint; put that back, "
                   "or move this one away");
}

std::vector<std::string> OutputFolder::rewind() try {
  const Contents kept = restored_.value_or(Contents{});
  std::vector<std::string> notices;
  std::set<std::string> continued;
  // Series are cut back first, so that none ever lists a frame that is gone.
  for (const auto& [name, extent] : kept.extents) {
    if (growing_.at(name)->begins_with(extent)) {
      growing_.at(name)->cut_back(extent);
      continued.insert(name);
    } else {
      notices.push_back(
          fmt::format("'{}' starts anew, without what the run had written before its checkpoint",
                      (folder_ / name).string()));
    }
  }
  std::erase_if(files_, [&](const std::string& name) {
    if (!kept.files.contains(name)) remove_listed(folder_, name);
    return !kept.files.contains(name);
  });
  list_->replace({.scene = scene_, .digest = digest_, .physics = physics_, .files = files_});
  for (auto& [name, file] : growing_) {
    add(name);
    if (!continued.contains(name)) file->create();
  }
  restored_.reset();
  given_up_ = absent_from(folder_, files_);
  if (!given_up_.empty()) notices.push_back(describe_absent(folder_, given_up_));
  return notices;
} catch (const fs::filesystem_error& error) {
  fail_to_use(folder_, error.code());
}

std::vector<std::string> OutputFolder::look_after() {
  std::vector<std::string> notices;
  if (list_) list_->check_place();
  for (auto& [name, file] : growing_) {
    const std::scoped_lock lock(file->use_);
    if (file->file_) file->mend();
    std::ranges::move(std::exchange(file->notices_, {}), std::back_inserter(notices));
  }
  return notices;
}

void OutputFolder::check_complete() const {
  std::set<std::string> absent = absent_from(folder_, files_);
  // A growing file may have no head.
  std::erase_if(absent, [&](const std::string& name) { return !holds(name) || growing_.contains(name); });
  if (!absent.empty())
    throw Error(describe_absent(folder_, absent) + "; they were moved or deleted during the run");
}

void OutputFolder::flush_to_disk() {
  if (list_) list_->flush_to_disk();
  std::set<fs::path> paths;
  for (const auto& entry : growing_) unflushed_.insert(entry.first);
  for (const std::string& name : unflushed_) paths.insert({folder_ / name, (folder_ / name).parent_path()});
  for (const fs::path& path : paths) sphagnum::flush_to_disk(path);
  unflushed_.clear();
}

void OutputFolder::close_files() {
  for (auto& [name, file] : growing_) {
    if (const std::unique_ptr<OutputHandle> closing = std::move(file->file_)) closing->close();
  }
}

void OutputFolder::release(bool is_finished) {
  for (auto& [name, file] : growing_) file->file_.reset();
  if (list_ && is_finished) list_->mark_finished();
  list_.reset();
}

}  // namespace sphagnum
