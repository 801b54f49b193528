#include <fmt/format.h>

#include <sphagnum/output_folder.hpp>

#include "base/hash.hpp"
#include "folder_listing.hpp"

namespace sphagnum {
namespace {

/// Moves a file out of the way, to a name that is free.
std::filesystem::path rename_as_edited(const std::filesystem::path& path) {
  std::filesystem::path edited = path.string() + ".edited";
  for (int k = 2; std::filesystem::exists(edited); ++k) edited = fmt::format("{}.edited{}", path.string(), k);
  std::filesystem::rename(path, edited);
  return edited;
}

}  // namespace

GrowingFile::GrowingFile(OutputFolder& folder, std::filesystem::path path, std::string head,
                         std::string closing)
    : folder_(folder), path_(std::move(path)), head_(std::move(head)), closing_(std::move(closing)) {}

GrowingFile::~GrowingFile() = default;

void GrowingFile::create() {
  // It appears with its head, never empty.
  replace_file(path_, head_ + closing_);
  cut_back({head_.size(), hash_of(head_)});
}

bool GrowingFile::begins_with(const Extent& extent) const {
  if (!std::filesystem::is_regular_file(path_)) return false;
  const std::string text = OutputHandle(path_).read(extent.length);
  return text.size() == extent.length && text.starts_with(head_) && hash_of(text) == extent.hash;
}

void GrowingFile::cut_back(const Extent& extent) {
  file_ = std::make_unique<OutputHandle>(path_);
  file_->write(extent.length, closing_);
  file_->resize(extent.length + closing_.size());
  extent_ = extent;
}

void GrowingFile::mend() {
  if (file_->is_at_its_path() && file_->size() == extent_.length + closing_.size()) return;
  folder_.list_->check_place();
  // The open file still has all records, unless an editor has saved into it.
  const std::string records = file_->read(extent_.length);
  if (hash_of(records) != extent_.hash) {
    throw Error(
        fmt::format("another program has written into '{}' during the run, and the run's own records "
                    "there are lost; edit only copies while a run goes on",
                    path_.string()));
  }
  notices_.push_back(
      std::filesystem::exists(path_)
          ? fmt::format("'{}' was replaced during the run, and is written anew; the other file is now '{}'",
                        path_.string(), rename_as_edited(path_).filename().string())
          : fmt::format("'{}' was moved or deleted during the run, and is written anew", path_.string()));
  std::filesystem::create_directories(path_.parent_path());
  replace_file(path_, records + closing_);
  cut_back(extent_);
}

void GrowingFile::append(std::string_view record) {
  // Until a resumed run has its state, the file is that of the run before.
  if (folder_.awaits_state_) return;
  if (!folder_.has_begun_) folder_.take_();
  const std::scoped_lock lock(use_);
  // Only the keeper has one, and only until the run is over.
  if (!file_) return;
  mend();
  try {
    // One write over the closing, so that a reader never finds the file open-ended.
    file_->write(extent_.length, std::string(record) + closing_);
  } catch (const Error&) {
    cut_back(extent_);
    throw;
  }
  extent_ = {extent_.length + record.size(), hash_of(record, extent_.hash)};
}

}  // namespace sphagnum
