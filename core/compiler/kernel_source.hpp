#pragma once
#include <filesystem>
#include <set>
#include <sphagnum/formula.hpp>
#include <sphagnum/source.hpp>

namespace sphagnum {

/// A user's OpenCL C with its includes expanded. Drivers key their caches on the text that they are given,
/// so only thus does an edit to an included file take effect.
class KernelSource {
 public:
  explicit KernelSource(Source file);

  Source source() const;
  /// The start of the file.
  const Location& where() const { return lines_[0]; }

  /// Its names, numbers and single signs, without comments.
  std::span<const Text> tokens() const { return tokens_; }
  /// Those of one kernel, from its name to the end of its body; none if a macro defines it.
  std::span<const Text> tokens_of(std::string_view kernel) const;
  std::vector<std::string> kernel_names() const;

  /// The compiler's log of errors in `source()`, as an error at the user's file and line.
  InputError blame(const std::string& log) const;

 private:
  void expand(Source file, std::set<std::filesystem::path>& closed);
  void include(const std::filesystem::path& path, const Location& where,
               std::set<std::filesystem::path>& closed);
  void add_line(std::string_view line, const Location& where);

  std::string text_;
  std::size_t includes_ = 0;
  /// Where each line of the text comes from.
  std::vector<Location> lines_;
  std::vector<Text> tokens_;
};

}  // namespace sphagnum
