#pragma once
#include <sys/stat.h>

#include <cstdint>
#include <filesystem>
#include <string>

namespace sphagnum {

/// A file that stays open to read and write, even if it loses its name. Failures throw an Error with the
/// cause.
class OutputHandle {
 public:
  /// Makes the file if there is none.
  explicit OutputHandle(std::filesystem::path path);
  OutputHandle(const OutputHandle&) = delete;
  OutputHandle& operator=(const OutputHandle&) = delete;
  ~OutputHandle();

  std::uint64_t size() const;
  /// False once it, or a folder above it, has been renamed, deleted or replaced.
  bool is_at_its_path() const;
  /// Fewer bytes if the file ends before.
  std::string read(std::uint64_t count) const;
  void write(std::uint64_t offset, std::string_view bytes) const;
  void resize(std::uint64_t size) const;
  /// False if another holds the lock. The system drops it however the process ends.
  bool try_lock() const;
  /// NFS reports a full disk or an exceeded quota only here.
  void close();

 private:
  struct stat status() const;

  std::filesystem::path path_;
  int descriptor_;
};

/// A reader finds the old file or the new one, never a part.
void replace_file(const std::filesystem::path& path, std::string_view text);

}  // namespace sphagnum
