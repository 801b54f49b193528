#include "cell_number.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

namespace sphagnum {
namespace {

bool is_digits(std::string_view text) {
  return std::ranges::all_of(text, [](char letter) { return letter >= '0' && letter <= '9'; });
}

/// Whether `text` is such as `12,345,678`, with any one sign between its groups.
bool is_grouped(std::string_view text) {
  const std::size_t first = text.find_first_of(",.' ");
  if (first == 0 || first > 3 || text[0] == '0' || (text.size() - first) % 4 != 0) return false;
  for (std::size_t at = first; at < text.size(); at += 4) {
    if (text[at] != text[first] || !is_digits(text.substr(at + 1, 3))) return false;
  }
  return is_digits(text.substr(0, first));
}

/// `text` has no sign, and its decimal mark is a point.
std::optional<double> plain_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value) || text[0] == '-')
    return {};
  return value;
}

std::optional<CellNumber> unsigned_number(std::string_view cell) {
  if (const auto value = plain_number(cell))
    return CellNumber{*value, cell.find('.') != std::string_view::npos ? '.' : '\0', is_grouped(cell)};
  std::string text(cell);
  // Fortran marks the exponent of a double with a D.
  std::ranges::replace_if(text, [](char letter) { return letter == 'D' || letter == 'd'; }, 'e');
  for (const std::string_view space : {"\xC2\xA0", "\xE2\x80\xAF"}) {
    for (std::size_t at = 0; (at = text.find(space, at)) != std::string::npos;)
      text.replace(at, space.size(), " ");
  }
  CellNumber number;
  std::size_t mark = text.find_last_of(".,");
  if (mark != std::string::npos && text.find(text[mark]) == mark) {
    number = {.mark = text[mark], .is_ambiguous = is_grouped(text)};
    text[mark] = '.';
  } else {
    mark = text.size();
  }
  std::string whole = text.substr(0, mark);
  if (is_grouped(whole)) std::erase_if(whole, [](char letter) { return !is_digits({&letter, 1}); });
  const std::optional<double> value = plain_number(whole + text.substr(mark));
  if (!value) return {};
  number.value = *value;
  return number;
}

}  // namespace

std::optional<CellNumber> read_cell_number(std::string_view cell) {
  // The last is the typographer's minus.
  for (const std::string_view sign : {"+", "-", "\xE2\x88\x92"}) {
    if (!cell.starts_with(sign)) continue;
    std::optional<CellNumber> number = unsigned_number(cell.substr(sign.size()));
    if (number && sign != "+") number->value = -number->value;
    return number;
  }
  return unsigned_number(cell);
}

}  // namespace sphagnum
