#pragma once
#include <sphagnum/output_folder.hpp>
#include <sphagnum/ranks.hpp>

namespace sphagnum {

/// NAME.pvd, which lists the frames in the folder NAME with their times. It is valid after every frame.
class Series {
 public:
  /// Claims both names. With several ranks a frame has a piece for each, and a file that joins them.
  Series(OutputFolder& output, std::string name, std::string extension, const Location& where,
         Ranks ranks = {});

  void start();
  /// The path for a new frame, or for this rank's piece of it.
  std::filesystem::path next_file();
  /// The same, or nothing if the last frame had contents with the same digest, and can be listed again.
  std::optional<std::filesystem::path> next_file(std::uint64_t digest);
  /// Writes the file that joins the last frame's pieces. `arrays` are the elements that declare theirs.
  void join_pieces(const std::string& arrays) const;
  /// Lists the last frame, once it is complete. It may be called from another thread.
  void list(double time);
  void keep(const State& stage);

 private:
  std::string last_name() const;
  std::string piece_name(std::size_t rank) const;

  OutputFolder& output_;
  std::string name_;
  std::string extension_;
  Ranks ranks_;
  std::size_t files_ = 0;
  std::optional<std::uint64_t> digest_;
  GrowingFile* index_ = nullptr;
};

/// For an attribute of XML.
std::string xml_escaped(const std::string& text);

/// Stands for these bytes, after those that `before` stands for.
inline std::uint64_t digest_of(std::span<const std::byte> bytes, std::uint64_t before = 0) {
  return before * 31 +
         std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace sphagnum
