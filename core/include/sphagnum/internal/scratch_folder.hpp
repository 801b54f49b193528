#pragma once
#include <filesystem>

namespace sphagnum {

/// A new folder among the system's temporary files. It is removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::filesystem::path path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace sphagnum
