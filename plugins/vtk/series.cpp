#include "series.hpp"

#include <fmt/core.h>
#include <vtkXMLUtilities.h>

#include <sstream>

namespace sphagnum {
namespace {
constexpr std::string_view closing_tags = "  </Collection>\n</VTKFile>\n";
}

Series::Series(OutputFolder& output, std::string name, std::string extension, const Location& where)
    : output_(output), name_(std::move(name)), extension_(std::move(extension)) {
  output.claim(name_ + ".pvd", where);
  output.claim(name_, where);
}

void Series::start() {
  path_ = output_.add(name_ + ".pvd");
  index_.open(path_, std::ios::binary);
  write_checked(
      index_,
      fmt::format(
          "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n{}",
          closing_tags),
      path_);
}

std::filesystem::path Series::next_file() {
  return output_.add(fmt::format("{0}/{0}_{1:06}.{2}", name_, files_++, extension_));
}

void Series::list(double time, const std::filesystem::path& file) {
  std::ostringstream escaped;
  vtkXMLUtilities::EncodeString((name_ + "/" + file.filename().string()).c_str(), VTK_ENCODING_UTF_8, escaped,
                                VTK_ENCODING_UTF_8, 1);
  // One write over the closing tags, so that a reader never finds the file open-ended.
  index_.seekp(-std::ssize(closing_tags), std::ios::cur);
  write_checked(
      index_,
      fmt::format("    <DataSet timestep=\"{}\" file=\"{}\"/>\n{}", time, escaped.str(), closing_tags),
      path_);
}

}  // namespace sphagnum
