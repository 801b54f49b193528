#include "text_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sphagnum/internal/limits.hpp>
#include <sphagnum/options.hpp>

namespace sphagnum {
namespace {

[[noreturn]] void refuse_large_source(const std::string& name) {
  throw InputError({name, 1, 1},
                   fmt::format("a scene or plugin may have {} bytes, and this has more; if it is the "
                               "right file, move its data into a table or a mesh",
                               limits::source_bytes));
}

/// Nothing if the file has more than `most` bytes.
std::optional<std::string> read_up_to(const std::filesystem::path& path, const Location& named_at,
                                      std::uintmax_t most) {
  const auto refuse = [&] {
    const std::string cause = std::generic_category().message(errno);
    const bool has_backslash = path.native().find('\\') != std::string::npos;
    throw InputError(named_at, fmt::format("cannot read '{}': {}{}", path.string(), cause,
                                           has_backslash ? "; part folders by '/', not '\\'" : ""));
  };
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse();
  std::string text;
  // A pipe has no size.
  std::error_code has_no_size;
  if (const std::uintmax_t size = std::filesystem::file_size(path, has_no_size); !has_no_size) {
    if (size > most) return {};
    text.reserve(size);
  }
  for (std::array<char, 16384> piece{}; file.read(piece.data(), piece.size()).gcount() > 0;) {
    text.append(piece.data(), static_cast<std::size_t>(file.gcount()));
    if (text.size() > most) return {};
  }
  if (file.bad()) refuse();
  return text;
}

}  // namespace

std::string read_file(const std::filesystem::path& path, const Location& named_at) {
  std::optional<std::string> text = read_up_to(path, named_at, limits::data_bytes);
  if (text) return std::move(*text);
  throw InputError(named_at, fmt::format("'{}' has more than the {} bytes that a file may have; split it",
                                         path.string(), limits::data_bytes));
}

std::string read_source(const std::filesystem::path& path, const Location& named_at) {
  std::optional<std::string> text = read_up_to(path, named_at, limits::source_bytes);
  if (!text) refuse_large_source(path.string());
  return std::move(*text);
}

std::string plain_text(Source file) {
  if (file.text.size() > limits::source_bytes) refuse_large_source(std::string(file.name));
  if (file.text.find('\0') != std::string_view::npos)
    throw InputError({std::string(file.name), 1, 1},
                     "this is not UTF-8 text; save the file with the encoding UTF-8");
  // Text pasted from a web page or a paper has no-break spaces, which nobody can see.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> marks{
      {{"\r\n", "\n"}, {"\r", "\n"}, {"\xC2\xA0", " "}, {"\xEF\xBB\xBF", ""}}};
  std::string text;
  for (std::string_view rest = file.text; !rest.empty();) {
    const auto* mark =
        std::ranges::find_if(marks, [&](const auto& each) { return rest.starts_with(each.first); });
    text += mark != marks.end() ? mark->second : rest.substr(0, 1);
    rest.remove_prefix(mark != marks.end() ? mark->first.size() : 1);
  }
  return text;
}

void check_file_name(const Text& name, std::string_view what, std::size_t ending_bytes) {
  try {
    nlohmann::json(name.value).dump();
  } catch (const nlohmann::json::type_error&) {
    throw InputError(name.where, "this name is not UTF-8 text; save the file with the encoding UTF-8");
  }
  if (name.value.size() > limits::name_bytes + ending_bytes)
    throw InputError(name.where,
                     fmt::format("the name of {} may have {} bytes; shorten it", what, limits::name_bytes));
  const auto is_unfit = [](char letter) {
    return letter == '/' || letter == '\\' || static_cast<unsigned char>(letter) < ' ';
  };
  if (!name.empty() && !name.value.starts_with('.') && std::ranges::none_of(name.value, is_unfit)) return;
  throw InputError(name.where,
                   fmt::format("{} cannot name {}; since it names files, leave out slashes, control "
                               "characters and a leading '.'",
                               nlohmann::json(name.value).dump(), what));
}

}  // namespace sphagnum
