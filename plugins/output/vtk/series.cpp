#include "series.hpp"

#include <fmt/format.h>
#include <vtkXMLUtilities.h>

#include <sstream>
#include <utility>

namespace sphagnum {

std::string xml_escaped(const std::string& text) {
  std::ostringstream escaped;
  vtkXMLUtilities::EncodeString(text.c_str(), VTK_ENCODING_UTF_8, escaped, VTK_ENCODING_UTF_8, 1);
  return escaped.str();
}

Series::Series(OutputFolder& output, std::string name, std::string extension, const Location& where,
               Ranks ranks)
    : output_(output), name_(std::move(name)), extension_(std::move(extension)), ranks_(std::move(ranks)) {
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
  return fmt::format("{0}/{0}_{1:06}.{2}{3}", name_, files_ - 1, ranks_.is_split() ? "p" : "", extension_);
}

std::string Series::piece_name(std::size_t rank) const {
  return fmt::format("{}_{:06}.rank{}.{}", name_, files_ - 1, rank, extension_);
}

std::filesystem::path Series::next_file() {
  ++files_;
  std::filesystem::path path = output_.add(last_name());
  if (!ranks_.is_split()) return path;
  ranks_.together([&] {
    for (std::size_t rank = 0; rank < ranks_.count(); ++rank) {
      if (ranks_.index() == 0 || rank == ranks_.index()) output_.add(name_ + "/" + piece_name(rank));
    }
  });
  return path.replace_filename(piece_name(ranks_.index()));
}

std::optional<std::filesystem::path> Series::next_file(std::uint64_t digest) {
  if (ranks_.is_split()) {
    const std::vector<std::uint64_t> all = ranks_.join(std::vector{digest});
    digest = digest_of(std::as_bytes(std::span(all)));
  }
  if (std::exchange(digest_, digest) == digest && ranks_.any(output_.holds(last_name()))) return {};
  return next_file();
}

void Series::join_pieces(const std::string& arrays) const {
  std::string text =
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"PPolyData\" version=\"1.0\">\n  <PPolyData "
      "GhostLevel=\"0\">\n" +
      arrays;
  for (std::size_t rank = 0; rank < ranks_.count(); ++rank)
    text += fmt::format("    <Piece Source=\"{}\"/>\n", xml_escaped(piece_name(rank)));
  const std::filesystem::path path = output_.add(last_name());
  std::ofstream file(path, std::ios::binary);
  write_checked(file, text + "  </PPolyData>\n</VTKFile>\n", path);
  close_checked(file, path);
}

void Series::list(double time) {
  index_->append(fmt::format("    <DataSet timestep=\"{}\" file=\"{}\"/>\n", time, xml_escaped(last_name())));
}

void Series::keep(const State& stage) {
  // A scene may have gained the series since.
  if (stage.is_restoring() && !stage.has(name_)) return;
  stage.part(name_).keep("files", files_);
  stage.part(name_).keep("digest", digest_);
}

}  // namespace sphagnum
