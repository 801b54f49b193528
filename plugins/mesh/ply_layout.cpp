#include "ply_layout.hpp"

#include <fmt/format.h>

#include <sstream>
#include <vector>

namespace sphagnum::mesh {
namespace {

struct PlyElement {
  std::string name;
  std::size_t count = 0;
  /// For each property, the bytes of its length, or zero if it is no list, and those of one value.
  std::vector<std::pair<int, int>> properties;
};

int ply_bytes(const std::string& type) {
  if (type.ends_with("char") || type.ends_with('8')) return 1;
  if (type.ends_with("short") || type.ends_with("16")) return 2;
  return type == "double" || type.ends_with("64") ? 8 : 4;
}

bool skip_ply_row(std::istream& stream, const PlyElement& element, const std::string& format) {
  const bool is_text = format == "ascii";
  std::string word;
  for (const auto& [length_bytes, value_bytes] : element.properties) {
    std::streamsize length = length_bytes == 0 ? 1 : 0;
    if (is_text && length_bytes > 0) stream >> length;
    for (int k = 0; !is_text && k < std::min(length_bytes, 4); ++k)
      length |= std::streamsize{stream.get() & 0xFF}
                << 8 * (format == "binary_big_endian" ? length_bytes - 1 - k : k);
    for (std::streamsize k = 0; is_text && k < length && stream; ++k) stream >> word;
    if (!stream || (!is_text && stream.ignore(length * value_bytes).gcount() < length * value_bytes))
      return false;
  }
  return true;
}

}  // namespace

std::optional<std::string> ply_flaw(const std::string& bytes) {
  std::istringstream stream(bytes);
  stream.imbue(std::locale::classic());
  std::string format;
  std::vector<PlyElement> elements;
  for (std::string line, keyword; keyword != "end_header";) {
    if (!bytes.starts_with("ply") || !std::getline(stream, line)) return "it has no whole PLY header";
    std::istringstream words(line);
    words.imbue(std::locale::classic());
    std::string first;
    std::string length_type;
    words >> keyword >> first;
    if (keyword == "format") format = first;
    if (keyword == "element") words >> elements.emplace_back(first).count;
    if (keyword != "property" || elements.empty()) continue;
    if (first == "list") words >> length_type >> first;
    elements.back().properties.emplace_back(length_type.empty() ? 0 : ply_bytes(length_type),
                                            ply_bytes(first));
  }
  for (const PlyElement& element : elements) {
    for (std::size_t row = 0; row < element.count && !element.properties.empty(); ++row) {
      if (!skip_ply_row(stream, element, format))
        return fmt::format("it is cut short at {} {} of {}", element.name, row + 1, element.count);
    }
  }
  return {};
}

}  // namespace sphagnum::mesh
