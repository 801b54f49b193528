#pragma once
#include <sphagnum/output_folder.hpp>

namespace sphagnum {

/// NAME.pvd, which lists the frames in the folder NAME with their times. It is valid after every frame.
class Series {
 public:
  /// Claims both names.
  Series(OutputFolder& output, std::string name, std::string extension, const Location& where);

  void start();
  /// The path for a new frame.
  std::filesystem::path next_file();
  /// Lists a frame that is complete. It may be called from another thread.
  void list(double time, const std::filesystem::path& file);

 private:
  OutputFolder& output_;
  std::string name_;
  std::string extension_;
  std::size_t files_ = 0;
  std::filesystem::path path_;
  std::ofstream index_;
};

}  // namespace sphagnum
