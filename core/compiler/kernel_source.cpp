#include "kernel_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sphagnum/internal/limits.hpp>

#include "base/text_file.hpp"

namespace sphagnum {
namespace {

/// What the compiler calls the expanded text.
constexpr std::string_view expanded_name = "sphagnum_plugin.cl";

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t first = 0, last = 0; first <= text.size(); first = last + 1) {
    last = std::min(text.find('\n', first), text.size());
    lines.push_back(text.substr(first, last - first));
  }
  return lines;
}

/// The length of the token, blank or comment with which `text` begins.
std::size_t first_length(std::string_view text) {
  const auto through = [&](std::string_view end, std::size_t from) {
    return std::min(text.find(end, from), text.size() - end.size()) + end.size();
  };
  if (text.starts_with("/*")) return through("*/", 2);
  if (text.starts_with("//")) return through("\n", 2);
  if (text[0] == '"') return std::min(through("\"", 1), through("\n", 1));
  const auto is_sign = [](char letter) { return !is_identifier(std::string{'a', letter}); };
  return std::max<std::size_t>(static_cast<std::size_t>(std::ranges::find_if(text, is_sign) - text.begin()),
                               1);
}

/// The tokens of each line.
std::vector<std::vector<Text>> scan_lines(Source file) {
  std::vector<std::vector<Text>> lines(split_lines(file.text).size());
  Location where{std::string(file.name), 1, 1};
  for (std::string_view rest = file.text; !rest.empty();) {
    const std::string_view piece = rest.substr(0, first_length(rest));
    rest.remove_prefix(piece.size());
    if (static_cast<unsigned char>(piece[0]) > ' ' && !piece.starts_with("//") && !piece.starts_with("/*"))
      lines[static_cast<std::size_t>(where.line - 1)].push_back({std::string(piece), where});
    for (const char letter : piece) {
      where.line += letter == '\n' ? 1 : 0;
      where.column = letter == '\n' ? 1 : where.column + 1;
    }
  }
  return lines;
}

bool is_directive(const std::vector<Text>& tokens, std::string_view name) {
  return tokens.size() > 2 && tokens[0].value == "#" && tokens[1].value == name;
}

/// Reads `:NUMBER` from the start of `text`; zero if it is not there.
int take_number(std::string_view& text) {
  int number = 0;
  if (!text.starts_with(':')) return 0;
  const char* end = std::from_chars(text.data() + 1, text.data() + text.size(), number).ptr;
  if (number > 0) text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return number;
}

}  // namespace

KernelSource::KernelSource(Source file) {
  std::set<std::filesystem::path> closed;
  expand(file, closed);
}

Source KernelSource::source() const { return {expanded_name, text_}; }

void KernelSource::add_line(std::string_view line, const Location& where) {
  (text_ += line) += '\n';
  lines_.push_back(where);
}

// `closed` holds the files that are not to be included again: those being read, and those with `#pragma
// once`.
void KernelSource::expand(Source file, std::set<std::filesystem::path>& closed) {
  const std::string plain = plain_text(file);
  file.text = plain;
  const std::filesystem::path path = std::filesystem::weakly_canonical(file.name);
  if (!closed.insert(path).second) return;
  const std::vector<std::string_view> lines = split_lines(file.text);
  const std::vector<std::vector<Text>> tokens = scan_lines(file);
  bool is_once = false;
  for (std::size_t k = 0; k < lines.size(); ++k) {
    const Location where{std::string(file.name), static_cast<int>(k + 1), 1};
    is_once = is_once || (is_directive(tokens[k], "pragma") && tokens[k][2].value == "once");
    if (!is_directive(tokens[k], "include")) {
      add_line(lines[k], where);
      tokens_.insert(tokens_.end(), tokens[k].begin(), tokens[k].end());
      continue;
    }
    // A comment may end before the directive, or begin after it.
    const Text& name = tokens[k][2];
    const std::string_view before =
        lines[k].substr(0, static_cast<std::size_t>(tokens[k][0].where.column - 1));
    if (name.value.size() < 3 || !name.value.starts_with('"') || !name.value.ends_with('"')) {
      add_line(fmt::format("{}#error name the file in quotes, as in #include \"common.cl\"", before), where);
      continue;
    }
    add_line(before, where);
    include(std::filesystem::path(file.name).parent_path() / name.value.substr(1, name.value.size() - 2),
            where, closed);
    add_line(lines[k].substr(static_cast<std::size_t>(name.where.column - 1) + name.value.size()), where);
  }
  if (!is_once) closed.erase(path);
}

void KernelSource::include(const std::filesystem::path& path, const Location& where,
                           std::set<std::filesystem::path>& closed) {
  if (++includes_ > limits::includes || text_.size() > limits::source_bytes) {
    throw InputError(where,
                     fmt::format("a kernel may include files {} times, and grow to {} bytes; start each "
                                 "included file with '#pragma once'",
                                 limits::includes, limits::source_bytes));
  }
  std::string text;
  try {
    text = read_source(path);
  } catch (const InputError& error) {
    // Left to the compiler, which knows whether an `#if` passes over it.
    return add_line(fmt::format("#error {}; the path counts from this file", error.what()), where);
  }
  expand({path.native(), text}, closed);
}

std::span<const Text> KernelSource::tokens_of(std::string_view kernel) const {
  for (std::size_t first = 1; first < tokens_.size(); ++first) {
    if (tokens_[first - 1].value != "void" || tokens_[first].value != kernel) continue;
    int depth = 0;
    for (std::size_t last = first; last < tokens_.size() && (depth > 0 || tokens_[last].value != ";");
         ++last) {
      depth += tokens_[last].value == "{" ? 1 : 0;
      if (tokens_[last].value == "}" && --depth == 0) return tokens().subspan(first, last - first);
    }
  }
  return {};
}

std::vector<std::string> KernelSource::kernel_names() const {
  std::vector<std::string> names;
  for (std::size_t k = 2; k < tokens_.size(); ++k) {
    const std::string& word = tokens_[k - 2].value;
    if ((word == "kernel" || word == "__kernel") && tokens_[k - 1].value == "void")
      names.push_back(tokens_[k].value);
  }
  return names;
}

// PoCL writes `error: FILE:LINE:COLUMN: what`, and others `FILE:LINE:COLUMN: error: what`.
InputError KernelSource::blame(const std::string& log) const {
  Location first;
  std::string errors;
  for (std::string_view line : split_lines(log)) {
    const std::size_t name = line.find(expanded_name);
    if (name == std::string_view::npos || line.find("error") == std::string_view::npos) continue;
    line.remove_prefix(name + expanded_name.size());
    Location place =
        lines_[std::min(static_cast<std::size_t>(std::max(take_number(line), 1)), lines_.size()) - 1];
    place.column = std::max(take_number(line), 1);
    line.remove_prefix(line.find(": ") == std::string_view::npos ? 0 : line.find(": ") + 2);
    if (line.starts_with("error: ")) line.remove_prefix(7);
    errors += errors.empty() ? std::string(line) : fmt::format("\n{}: {}", place.text(), line);
    if (first.file.empty()) first = place;
  }
  return errors.empty() ? InputError(where(), log) : InputError(first, errors);
}

}  // namespace sphagnum
