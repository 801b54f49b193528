#include "output_handle.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <sphagnum/output_folder.hpp>
#include <utility>

namespace sphagnum {
namespace {

[[noreturn]] void fail_to(const char* verb, const std::filesystem::path& path, int cause = errno) {
  throw Error(fmt::format("cannot {} '{}': {}", verb, path.string(), std::generic_category().message(cause)));
}

}  // namespace

OutputHandle::OutputHandle(std::filesystem::path path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail_to("write", path_);
}

OutputHandle::~OutputHandle() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

struct stat OutputHandle::status() const {
  struct stat own{};
  if (fstat(descriptor_, &own) != 0) fail_to("read", path_);
  return own;
}

std::uint64_t OutputHandle::size() const { return static_cast<std::uint64_t>(status().st_size); }

bool OutputHandle::is_at_its_path() const {
  struct stat named{};
  if (stat(path_.c_str(), &named) != 0) return false;
  const struct stat own = status();
  return named.st_dev == own.st_dev && named.st_ino == own.st_ino;
}

std::string OutputHandle::read(std::uint64_t count) const {
  std::string bytes(std::min(count, size()), '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t part = pread(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(done));
    if (part < 0) fail_to("read", path_);
    if (part == 0) bytes.resize(done);
    done += static_cast<std::size_t>(part);
  }
  return bytes;
}

void OutputHandle::write(std::uint64_t offset, std::string_view bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t part =
        pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (part < 0) fail_to("write", path_);
    done += static_cast<std::size_t>(part);
  }
}

void OutputHandle::resize(std::uint64_t size) const {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail_to("write", path_);
}

bool OutputHandle::try_lock() const {
  // Some network file systems have no locks, which is no reason to refuse them.
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void OutputHandle::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail_to("write", path_);
}

void replace_file(const std::filesystem::path& path, std::string_view text) {
  const std::filesystem::path unfinished = path.string() + ".part";
  try {
    std::ofstream file(unfinished, std::ios::binary);
    write_checked(file, text, path);
    close_checked(file, path);
    if (std::rename(unfinished.c_str(), path.c_str()) != 0) fail_to("write", path);
  } catch (const Error&) {
    std::error_code never_made;
    std::filesystem::remove(unfinished, never_made);
    throw;
  }
}

void write_checked(std::ofstream& file, std::string_view text, const std::filesystem::path& path) {
  if (!(file << text << std::flush)) fail_to("write", path);
}

void close_checked(std::ofstream& file, const std::filesystem::path& path) {
  file.close();
  if (!file) fail_to("write", path);
}

void flush_to_disk(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // Files that are gone are named at the end of the run.
  if (file < 0) return;
  const int cause = fsync(file) == 0 ? 0 : errno;
  close(file);
  if (cause != 0 && cause != EINVAL) fail_to("write", path, cause);
}

}  // namespace sphagnum
