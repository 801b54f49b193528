#include <sphagnum/support/ply_file.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

namespace sphagnum {
namespace {

struct PlyType {
  std::string_view name;
  std::string_view sized_name;
  std::size_t bytes;
  /// From bytes in the order of this machine.
  double (*decode)(const std::array<char, 8>&);
};

template <class Number>
constexpr PlyType ply_type(std::string_view name, std::string_view sized_name) {
  return {name, sized_name, sizeof(Number), [](const std::array<char, 8>& bytes) {
            std::array<char, sizeof(Number)> own{};
            std::copy_n(bytes.begin(), own.size(), own.begin());
            return static_cast<double>(std::bit_cast<Number>(own));
          }};
}

constexpr std::array ply_types{
    ply_type<std::int8_t>("char", "int8"),    ply_type<std::uint8_t>("uchar", "uint8"),
    ply_type<std::int16_t>("short", "int16"), ply_type<std::uint16_t>("ushort", "uint16"),
    ply_type<std::int32_t>("int", "int32"),   ply_type<std::uint32_t>("uint", "uint32"),
    ply_type<std::int64_t>("long", "int64"),  ply_type<std::uint64_t>("ulong", "uint64"),
    ply_type<float>("float", "float32"),      ply_type<double>("double", "float64")};

struct PlyProperty {
  std::string_view name;
  const PlyType* type;
  /// If it is a list, the type of its length.
  const PlyType* length_type;
};

struct PlyElement {
  std::string_view name;
  std::size_t count = 0;
  std::vector<PlyProperty> properties;
};

class PlyReader {
 public:
  explicit PlyReader(Source file) : name_(file.name), rest_(file.text) {
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
  }

  PlyFile read() && {
    for (const PlyElement& element : read_header()) {
      for (row_ = 0; row_ < element.count && !element.properties.empty(); ++row_) read_row(element);
    }
    if (next_line()) note_surplus();
    return std::move(file_);
  }

 private:
  bool is_text() const { return format_ == "ascii"; }
  Location where() const { return {std::string(name_), line_, 1}; }
  Location where_in_data() const { return is_text() ? where() : Location{std::string(name_)}; }

  /// Goes to the next line that has a word. False at the end.
  bool next_line() {
    for (words_ = {}; words_.empty() && !rest_.empty(); skip_blanks()) {
      words_ = rest_.substr(0, rest_.find('\n'));
      rest_.remove_prefix(std::min(words_.size() + 1, rest_.size()));
      ++line_;
    }
    return !words_.empty();
  }
  void skip_blanks() { words_.remove_prefix(std::min(words_.find_first_not_of(" \t\r"), words_.size())); }
  std::string_view next_word() {
    const std::string_view word = words_.substr(0, words_.find_first_of(" \t\r"));
    words_.remove_prefix(word.size());
    skip_blanks();
    return word;
  }

  const PlyType* type_named(std::string_view word) const {
    for (const PlyType& type : ply_types) {
      if (word == type.name || word == type.sized_name) return &type;
    }
    throw InputError(where(), fmt::format("'{:.40}' is no type of PLY; use one such as 'float'", word));
  }

  void read_property(PlyElement& element) {
    const std::string_view word = next_word();
    const PlyType* length_type = word == "list" ? type_named(next_word()) : nullptr;
    const PlyType* type = type_named(length_type != nullptr ? next_word() : word);
    const std::string name(element.properties.emplace_back(next_word(), type, length_type).name);
    if (element.name != "vertex") return;
    if (length_type != nullptr) return file_.lists.push_back(name);
    file_.vertices.columns.push_back({.name = name, .where = where()});
  }

  std::vector<PlyElement> read_header() {
    std::vector<PlyElement> elements;
    for (bool is_ply = rest_.starts_with("ply"); is_ply && next_line();) {
      const std::string_view keyword = next_word();
      if (keyword == "format") format_ = next_word();
      if (keyword == "comment")
        file_.vertices.remarks.push_back({std::string(words_.substr(0, words_.find('\r'))), where()});
      if (keyword == "property" && !elements.empty()) read_property(elements.back());
      if (keyword == "element") {
        PlyElement& element = elements.emplace_back(next_word());
        const std::string_view count = next_word();
        is_ply = std::from_chars(count.data(), count.data() + count.size(), element.count).ec == std::errc();
      }
      if (keyword == "end_header" &&
          (is_text() || format_ == "binary_little_endian" || format_ == "binary_big_endian"))
        return elements;
    }
    throw InputError(
        {std::string(name_), std::max(line_, 1), 1},
        "this file has no whole PLY header; check that it is whole, and of the kind that its ending says");
  }

  [[noreturn]] void refuse_short(const PlyElement& element) const {
    throw InputError(where_in_data(), fmt::format("this file is cut short at {} {} of {}; export it again",
                                                  element.name, row_ + 1, element.count));
  }

  void note_surplus() {
    if (file_.surplus) return;
    file_.surplus.emplace(
        where_in_data(),
        "this file holds more than its header declares; mend the header, or export it again");
  }

  double read_binary(const PlyElement& element, const PlyType& type) {
    if (rest_.size() < type.bytes) refuse_short(element);
    std::array<char, 8> bytes{};
    rest_.remove_prefix(rest_.copy(bytes.data(), type.bytes));
    if ((format_ == "binary_big_endian") != (std::endian::native == std::endian::big))
      std::ranges::reverse(std::span(bytes).first(type.bytes));
    return type.decode(bytes);
  }

  /// A word that is no number gives NaN, unless the shape itself depends on it.
  double read_word(const PlyElement& element, const PlyProperty& property) {
    std::string_view word = next_word();
    if (word.empty()) refuse_short(element);
    if (word.starts_with('+')) word.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error == std::errc() && end == word.data() + word.size()) return value;
    const bool is_axis = property.name == "x" || property.name == "y" || property.name == "z";
    if (!is_axis && property.length_type == nullptr) return std::numeric_limits<double>::quiet_NaN();
    throw InputError(
        where(),
        fmt::format("'{}' needs a number with no decimal comma, but has '{:.40}'; mend this line, or "
                    "export the file again",
                    property.name, word));
  }

  void read_row(const PlyElement& element) {
    if (is_text()) next_line();
    const bool is_vertex = element.name == "vertex";
    if (is_vertex) file_.vertices.lines.push_back(line_);
    std::size_t column = 0;
    for (const PlyProperty& property : element.properties) {
      const auto next = [&](const PlyType& type) {
        return is_text() ? read_word(element, property) : read_binary(element, type);
      };
      if (property.length_type == nullptr) {
        const double value = next(*property.type);
        if (is_vertex) keep(file_.vertices.columns[column++], value);
        continue;
      }
      const double length = next(*property.length_type);
      for (std::size_t k = 0; static_cast<double>(k) < length; ++k) next(*property.type);
    }
    if (!words_.empty()) note_surplus();
  }

  void keep(TableColumn& column, double value) const {
    column.values.push_back(std::isfinite(value) ? value : 0);
    if (std::isfinite(value) || column.flaw) return;
    column.flaw.emplace(where_in_data(),
                        fmt::format("'{}' is no finite number at vertex {}{}; mend it, or remove that vertex",
                                    column.name, row_ + 1, is_text() ? ", or has a decimal comma" : ""));
  }

  std::string_view name_;
  std::string_view rest_;
  /// What is left of the present line.
  std::string_view words_;
  std::string_view format_;
  int line_ = 0;
  std::size_t row_ = 0;
  PlyFile file_;
};

}  // namespace

PlyFile read_ply_file(Source file) { return PlyReader(file).read(); }

}  // namespace sphagnum
