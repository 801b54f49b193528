#include "tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sphagnum/internal/limits.hpp>

namespace sphagnum {
namespace {

// Not <cctype>, which follows the locale.
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_letter(char letter) { return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z'); }
bool is_name_part(char letter) { return is_letter(letter) || is_digit(letter) || letter == '_'; }
bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

template <class Predicate>
std::size_t skip(std::string_view text, std::size_t at, Predicate predicate) {
  while (at < text.size() && predicate(text[at])) ++at;
  return at;
}

std::size_t number_length(std::string_view text) {
  std::size_t end = skip(text, 0, is_digit);
  if (end < text.size() && text[end] == '.') end = skip(text, end + 1, is_digit);
  if (end + 1 < text.size() && (text[end] == 'e' || text[end] == 'E')) {
    const std::size_t digits = end + (text[end + 1] == '+' || text[end + 1] == '-' ? 2 : 1);
    if (skip(text, digits, is_digit) > digits) end = skip(text, digits, is_digit);
  }
  return end;
}

std::size_t symbol_length(std::string_view text) {
  constexpr std::array pairs{"<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=", "**"};
  if (std::ranges::any_of(pairs, [&](const char* pair) { return text.starts_with(pair); })) return 2;
  return std::string_view("+-*/^<>!?:.,()=").find(text[0]) == std::string_view::npos ? 0 : 1;
}

/// A comment ends with its line in the file, even if YAML has folded that line into the next.
std::size_t comment_length(const Text& text, std::size_t at) {
  const std::size_t end = std::min(text.value.find('\n', at), text.value.size());
  const int line = text.at(at).line;
  const auto next = std::ranges::upper_bound(text.runs, line, {}, &Text::Run::line);
  return (next != text.runs.end() && next->offset > at ? std::min(next->offset, end) : end) - at;
}

const char* remedy_for_character(std::string_view character) {
  const auto is_among = [&](std::string_view signs) {
    return signs.find(character) != std::string_view::npos;
  };
  if (character == ";")
    return "write one statement a line, with nothing after it, and part a list's items by ','";
  if (character == "%") return "write mod(a, b)";
  if (character == "[") return "write vector(a, b) for a vector, and .x or .y for its parts";
  if (is_among("−–—")) return "it is a typographer's dash, so type a plain '-' in its place";
  if (is_among("“”„‘’")) return "it is a curly quote, so type a straight \" in its place";
  if (character == "°") return "angles are in radians, so write degrees as 30 * pi / 180";
  return "formulas have names, numbers, brackets and the signs + - * / ^ < > == != && || ! ? :";
}

}  // namespace

Location Text::at(std::size_t offset) const {
  if (where.line == 0) return where;
  Run run{0, where.line, where.column};
  if (const auto next = std::ranges::upper_bound(runs, offset, {}, &Run::offset); next != runs.begin()) {
    run = *std::prev(next);
  }
  for (std::size_t k = run.offset; k < std::min(offset, value.size()); ++k) {
    if (value[k] == '\n') run = {k, run.line + 1, 0};
    if (!continues_character(value[k])) ++run.column;
  }
  return {where.file, run.line, run.column};
}

bool is_identifier(std::string_view name) {
  return !name.empty() && is_letter(name[0]) && std::ranges::all_of(name, is_name_part);
}

std::vector<formula::Token> formula::tokenize(const Text& text) {
  using Kind = Token::Kind;
  if (text.value.size() > limits::formula_bytes) {
    throw InputError(text.where,
                     fmt::format("this text has {} characters, and formulas may have {}; split it",
                                 text.value.size(), limits::formula_bytes));
  }
  std::vector<Token> tokens;
  int open_brackets = 0;
  for (std::size_t at = 0; at < text.value.size();) {
    const std::string_view rest = std::string_view(text.value).substr(at);
    std::size_t length = 1;
    const auto add = [&](Kind kind) { tokens.push_back({kind, rest.substr(0, length), at}); };
    if (rest[0] == '#') {
      length = comment_length(text, at);
    } else if (rest.starts_with("//")) {
      throw InputError(text.at(at), "a comment starts with '#', not '//'");
    } else if (rest[0] == '\n') {
      const bool is_complete =
          !tokens.empty() && (tokens.back().kind < Kind::symbol || tokens.back().text == ")");
      if (open_brackets <= 0 && is_complete) add(Kind::line_end);
    } else if (is_digit(rest[0]) || (rest.size() > 1 && rest[0] == '.' && is_digit(rest[1]))) {
      length = number_length(rest);
      add(Kind::number);
    } else if (is_name_part(rest[0])) {
      length = skip(rest, 0, is_name_part);
      add(Kind::name);
    } else if (symbol_length(rest) > 0) {
      length = symbol_length(rest);
      if (!tokens.empty() && tokens.back().kind == Kind::line_end && rest[0] != '(') tokens.pop_back();
      open_brackets += static_cast<int>(rest[0] == '(') - static_cast<int>(rest[0] == ')');
      add(Kind::symbol);
    } else if (rest[0] != ' ' && rest[0] != '\t' && rest[0] != '\r') {
      const std::string_view character = rest.substr(0, skip(rest, 1, continues_character));
      throw InputError(text.at(at), fmt::format("'{}' cannot stand in a formula; {}", character,
                                                remedy_for_character(character)));
    }
    at += length;
  }
  if (!tokens.empty() && tokens.back().kind == Kind::line_end) tokens.pop_back();
  tokens.push_back({Kind::end, "", tokens.empty() ? 0 : tokens.back().offset + tokens.back().text.size()});
  return tokens;
}

}  // namespace sphagnum
