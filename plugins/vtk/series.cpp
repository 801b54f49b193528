#include "series.hpp"

#include <fmt/core.h>
#include <vtkXMLUtilities.h>

#include <sstream>
#include <utility>

namespace sphagnum {

Series::Series(OutputFolder& output, std::string name, std::string extension, const Location& where)
    : output_(output), name_(std::move(name)), extension_(std::move(extension)) {
  output.claim(name_ + ".pvd", where);
  output.claim(name_, where);
}

void Series::start() {
  index_ = &output_.add_growing(
      name_ + ".pvd",
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n",
      "  </Collection>\n</VTKFile>\n");
}

std::string Series::last_name() const {
  return fmt::format("{0}/{0}_{1:06}.{2}", name_, files_ - 1, extension_);
}

std::filesystem::path Series::next_file() {
  ++files_;
  return output_.add(last_name());
}

std::optional<std::filesystem::path> Series::next_file(std::uint64_t digest) {
  if (std::exchange(digest_, digest) == digest && output_.holds(last_name())) return {};
  return next_file();
}

void Series::list(double time) {
  std::ostringstream escaped;
  vtkXMLUtilities::EncodeString(last_name().c_str(), VTK_ENCODING_UTF_8, escaped, VTK_ENCODING_UTF_8, 1);
  index_->append(fmt::format("    <DataSet timestep=\"{}\" file=\"{}\"/>\n", time, escaped.str()));
}

void Series::keep(const State& stage) {
  // A scene may have gained the series since.
  if (stage.is_restoring() && !stage.has(name_)) return;
  stage.part(name_).keep("files", files_);
  stage.part(name_).keep("digest", digest_);
}

}  // namespace sphagnum
