#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <sphagnum/output_folder.hpp>

#include "hash.hpp"

namespace sphagnum {
namespace {

[[noreturn]] void fail_to_write(const std::filesystem::path& path, int cause) {
  throw Error(fmt::format("cannot write '{}': {}", path.string(), std::generic_category().message(cause)));
}

}  // namespace

void write_checked(std::ofstream& file, std::string_view text, const std::filesystem::path& path) {
  if (!(file << text << std::flush)) fail_to_write(path, errno);
}

void flush_to_disk(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // A user may delete frames during a run.
  if (file < 0) return;
  const int cause = fsync(file) == 0 ? 0 : errno;
  close(file);
  if (cause != 0 && cause != EINVAL) fail_to_write(path, cause);
}

GrowingFile::GrowingFile(std::filesystem::path path, std::string head, std::string closing)
    : path_(std::move(path)), head_(std::move(head)), closing_(std::move(closing)) {
  // So that each record is one call to the system, and none of it lingers after a failure.
  file_.rdbuf()->pubsetbuf(nullptr, 0);
}

void GrowingFile::create() {
  // It appears with its head, never empty.
  const std::filesystem::path unfinished = path_.string() + ".part";
  try {
    std::ofstream file(unfinished, std::ios::binary);
    write_checked(file, head_ + closing_, path_);
  } catch (const Error&) {
    std::error_code ignored;
    std::filesystem::remove(unfinished, ignored);
    throw;
  }
  std::filesystem::rename(unfinished, path_);
  cut_back(head_.size(), hash_of(head_));
}

bool GrowingFile::begins_with(std::uint64_t length, std::uint64_t hash) const {
  if (length < head_.size() || std::filesystem::file_size(path_) < length) return false;
  std::string text(length, '\0');
  std::ifstream(path_, std::ios::binary).read(text.data(), std::ssize(text));
  return text.starts_with(head_) && hash_of(text) == hash;
}

void GrowingFile::cut_back(std::uint64_t length, std::uint64_t hash) {
  file_.close();
  file_.open(path_, std::ios::binary | std::ios::in);
  file_.seekp(static_cast<std::streamoff>(length));
  write_checked(file_, closing_, path_);
  std::filesystem::resize_file(path_, length + closing_.size());
  length_ = length;
  hash_ = hash;
}

void GrowingFile::append(std::string_view record) {
  // Until a resumed run has its state, the file is that of the run before.
  if (length_ == 0) return;
  // One write over the closing, so that a reader never finds the file open-ended.
  if (!(file_.seekp(static_cast<std::streamoff>(length_)) << std::string(record) + closing_ << std::flush)) {
    const int cause = errno;
    cut_back(length_, hash_);
    fail_to_write(path_, cause);
  }
  length_ += record.size();
  hash_ = hash_of(record, hash_);
}

Table::Table(OutputFolder& output, const std::string& name, const std::vector<std::string>& columns)
    : file_(&output.add_growing(name, fmt::format("time,{}\n", fmt::join(columns, ",")))) {}

void Table::add_row(double time, std::span<const double> values) {
  file_->append(fmt::format("{},{}\n", time, fmt::join(values, ",")));
}

}  // namespace sphagnum
